"""The targets come from the frozen network, so no gradient flows through them. The moves that
weren't played get their own outputs as targets, so they have no error.
"""


def my_step(network, frozen, adam, x, a, r, x_after, legal_after, gamma):
    theirs = np.where(legal_after, frozen.forward(x_after), -np.inf).max(axis=1)
    y = r - gamma * np.where(legal_after.any(axis=1), theirs, 0)
    q, played = network.forward(x), (np.arange(len(a)), a)
    wanted = q.copy()
    wanted[played] = y
    loss, gradient = nn.squared_error(q, wanted)
    adam.step(network.backward(gradient))
    return y - q[played]
