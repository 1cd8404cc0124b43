"""The clip only ever stops a move that has already gone far enough in the direction that its
advantage asks for. One that has drifted the wrong way keeps its full weight, and is pulled back.
"""


def clipped_weight(ratio, A, clip):
    far_enough = ratio > 1 + clip if A > 0 else ratio < 1 - clip
    return 0 if far_enough else ratio * A
