"""A batch of draws has a spread of 0, and 0 / 0 is NaN, which would then spread to every weight.
A tiny number below the line gives zeros there, and changes nothing elsewhere.
"""


def standardised(G):
    return (G - G.mean()) / (G.std() + 1e-8)
