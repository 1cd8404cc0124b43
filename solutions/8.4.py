"""A move gets many visits only by looking good for a long time, so the most visited is the one that
the search is surest of. The bonus would favour the least known, and a mean can be a fluke.
"""


def move_to_play(visits, means):
    return max(visits, key=visits.get)
