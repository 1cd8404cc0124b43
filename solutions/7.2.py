"""Each move has its own return, counted from that move on. Working backwards gets them all in one
pass.
"""


def returns(rewards, gamma):
    G, backwards = 0, []
    for r in reversed(rewards):
        G = r + gamma * G
        backwards.append(G)
    return backwards[::-1]
