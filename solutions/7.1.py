"""The change is α G (0 − π) = 0.4 × −1 × −1/4. The played move falls by 0.3, and each of the three
others rises by 0.1: the changes always add up to 0.
"""

rise = 0.4 * -1 * (0 - 1 / 4)
