"""One network picks the move, and the other says what it is worth. A move that the first overrates
by chance is then no more likely to be overrated by the second, if their errors are unrelated.
"""


def double_value(q, frozen_q, legal):
    favourites = np.where(legal, q, -np.inf).argmax(axis=1)
    return np.where(legal.any(axis=1), frozen_q[np.arange(len(q)), favourites], 0)
