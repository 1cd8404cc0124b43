"""An exercise whose answer is one number."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ttt.marking.values import plain
from ttt.marking.verdict import Verdict


@dataclass(frozen=True)
class Number:
    """`mistakes` pairs each known wrong number with its explanation."""

    right: float
    mistakes: Sequence[tuple[float, str]] = ()
    tolerance: float = 0.001
    misses: set[float] = field(default_factory=set, init=False)  # so far, in this kernel

    def mark(self, answer: Any, rng: np.random.Generator) -> Verdict:
        """The verdict on an answer. After two wrong guesses, its spoiler is the right number."""
        number = plain(answer)
        if not isinstance(number, float) or not np.isfinite(number):
            given, why = repr(answer), "The answer should be one number."
        elif abs(number - self.right) <= self.tolerance:
            return Verdict("passed")
        else:
            self.misses.add(number)
            given, why = f"{number:.5g}", self._diagnose(number)
        spoiler = f" The right answer is {self.right:.4g}." * (len(self.misses) > 1)
        return Verdict("not yet", f"You gave {given}.", why, spoiler=spoiler)

    def _diagnose(self, number: float) -> str:
        slips = [
            (-self.right, "It has the right size and the wrong sign."),
            (100 * self.right, "Give a share, not a percentage."),
        ]
        for value, why in (*self.mistakes, *slips):
            if abs(number - value) <= max(min(self.tolerance, abs(value) / 50), abs(value) / 200):
                return why
        close = "close, but " * (abs(number - self.right) < abs(self.right) / 20)
        side = "high" if number > self.right else "low"
        return f"That is {close}too {side}."
