"""A parent chooses among its children, so a child's total must be for the player who makes that
choice: the one who isn't to move in the child. A draw is nobody's win.
"""


def credits(path, winner):
    return [0 if winner is None else -1 if winner == s.to_move else 1 for s in path]
