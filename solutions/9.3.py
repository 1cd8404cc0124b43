"""The leaf's value is for the player to move there, so the move that led to it gets the opposite.
The move before that was the leaf player's own, and so on up.
"""


def backed_up(value, length):
    gains = []
    for _ in range(length):
        value = -value
        gains.append(value)
    return gains[::-1]
