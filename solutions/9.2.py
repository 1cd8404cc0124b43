"""The node's own visits are its children's plus one: the simulation that first reached it. With
that 1, the first move tried at a new node is the network's favourite.
"""


def puct_scores(priors, visits, totals, c):
    Q = totals / np.maximum(visits, 1)
    return Q + c * priors * np.sqrt(visits.sum() + 1) / (1 + visits)
