"""Multiplying makes a taken cell worth 0, which wins whenever every legal move is bad: a lost
position then looks like a draw. Minus infinity never wins, but a finished game must still give 0.
"""


def best_value(q, legal):
    best = np.where(legal, q, -np.inf).max(axis=1)
    return np.where(legal.any(axis=1), best, 0)
