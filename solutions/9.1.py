"""What the taken cells had must be shared out among the rest, in proportion. `nn.softmax` with a
mask does the same in one go.
"""


def priors_of(p, legal):
    return p * legal / (p * legal).sum()
