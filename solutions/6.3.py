"""`frozen = weights` is a second name for one array, which `+=` changes in place. It needs a copy
in both places. With a network, that is `network.copy()`.
"""


def frozen_weights(changes, every):
    weights = np.zeros(1)
    frozen, seen = weights.copy(), []
    for n, change in enumerate(changes, start=1):
        weights += change
        if n % every == 0:
            frozen = weights.copy()
        seen.append(float(frozen[0]))
    return seen
