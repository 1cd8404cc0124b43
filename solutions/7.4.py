"""One number, the advantage, drives both parts: it is the weight of the actor's direction, and the
critic's error. Adam goes downhill, so it gets the opposite of the way that we want to go.
"""


def my_step(network, adam, x, legal, a, G):
    outputs = network.forward(x)
    pi, v = nn.softmax(outputs[:, :9], legal), outputs[:, 9]
    A = G - v
    uphill = np.column_stack([A[:, None] * (np.eye(9)[a] - pi), A])
    adam.step(network.backward(-uphill / len(a)))
