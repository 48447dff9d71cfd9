"""What a suite compared, what it left out, and what failed."""

from collections import Counter, defaultdict
from collections.abc import Sequence


class Tally:
    def __init__(self) -> None:
        self.subject = ""
        self.failures = 0
        self.counts: Counter[str] = Counter()
        self.left_out: dict[str, set[str]] = defaultdict(set)

    def check(self, holds: object, what: str) -> None:
        if not holds:
            self.failures += 1
            print(f"FAILED {self.subject}: {what}")

    def equal(self, ours: object, expected: object, what: str) -> None:
        if ours == expected:
            return
        if isinstance(ours, list) and isinstance(expected, list):
            self.check(False, f"{what}: {first_difference(ours, expected)}")
        else:
            self.check(False, f"{what}: {ours!r:.300}, expected {expected!r:.300}")

    def leave_out(self, what: str) -> None:
        self.left_out[what].add(self.subject)

    def print_summary(self) -> None:
        for what, subjects in self.left_out.items():
            print(f"Left out of {len(subjects)} captures: {what}")
        print("Compared:", ", ".join(f"{n} {what}" for what, n in sorted(self.counts.items())))
        print(f"{self.failures} failed")


def first_difference(ours: Sequence[object], expected: Sequence[object]) -> str:
    for index, (own, other) in enumerate(zip(ours, expected, strict=False)):
        if own != other:
            return f"item {index} is {own!r:.300}, expected {other!r:.300}"
    return f"{len(ours)} items, expected {len(expected)}"
