"""What a suite compared, what it left out, and what failed."""

from collections import Counter, defaultdict
from collections.abc import Sequence


class Tally:
    def __init__(self) -> None:
        self.subject = ""
        self.failures = 0
        self.counts: Counter[str] = Counter()
        self.left_out: dict[str, set[str]] = defaultdict(set)

    def check(self, condition: object, label: str) -> None:
        if not condition:
            self.failures += 1
            print(f"FAILED {self.subject}: {label}")

    def equal(self, ours: object, expected: object, label: str) -> None:
        if ours == expected:
            return
        if isinstance(ours, list) and isinstance(expected, list):
            self.check(False, f"{label}: {first_difference(ours, expected)}")
        else:
            self.check(False, f"{label}: {ours!r:.300}, expected {expected!r:.300}")

    def leave_out(self, label: str) -> None:
        self.left_out[label].add(self.subject)

    def print_summary(self) -> None:
        for label, subjects in self.left_out.items():
            print(f"Left out of {len(subjects)} captures: {label}")
        print("Compared:", ", ".join(f"{n} {label}" for label, n in sorted(self.counts.items())))
        print(f"{self.failures} failed")


def first_difference(ours: Sequence[object], expected: Sequence[object]) -> str:
    for index, (our_value, expected_value) in enumerate(zip(ours, expected, strict=False)):
        if our_value != expected_value:
            return f"item {index} is {our_value!r:.300}, expected {expected_value!r:.300}"
    return f"{len(ours)} items, expected {len(expected)}"
