"""The value is 0.5 − 0.4 = 0.1, so δ = 0.9. The weights become 0.59 and −0.02, and the value 0.55.
It has gone half the way, and not a tenth: the step is α times the sum of the squared features.
"""

new_value = (0.5 + 0.1 * 0.9 * 1) * 1 + (-0.2 + 0.1 * 0.9 * 2) * 2
