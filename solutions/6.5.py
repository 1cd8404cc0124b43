"""δ = γ · 2w − w = (2γ − 1) w, so each step multiplies w by 1 + α (2γ − 1). That is over 1 as soon
as γ is over a half, however small the step size is.
"""

tipping_point = 1 / 2
