"""Only the last mover can have won. Counting back from there, the result changes sign at each
position. The search's values are already for the player to move, so they keep theirs.
"""


def value_labels(values, won):
    results = [won * (-1) ** moves_left for moves_left in reversed(range(len(values)))]
    return [(z + v) / 2 for z, v in zip(results, values)]
