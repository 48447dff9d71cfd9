"""Holds every figure of a page to what the commands say. page_figures.py says which is which.

A table, a row of figures or a sentence that has a digit, and that no entry there explains, fails.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from urllib.parse import parse_qsl

from browser import Tab
from programs import run
from tally import Tally

READ_PAGE = Path(__file__).with_name("read_page.js").read_text().strip().removesuffix(";")
DASH = "\N{EN DASH}"
NUMBER = r"-?\d[\d,]*(?:\.\d+)?"
# A pc, a source line and the name of a GPU or of the profiler are no figures.
PLACE = r"(?:\d+:)?0x[0-9a-f]+|\S+\.\w+:\d+|\bgfx\w+|rocprofv\d"

# What a cell must show: nothing, that text, that number, or those numbers among its words.
Expected = None | str | float | tuple[float, ...]
Cells = dict[str, Expected]


class Commands(SimpleNamespace):
    """The JSON of each command as an attribute, and in `selected` the parameters of the address."""

    def __init__(self, arguments: list[str | Path], **answers: Any) -> None:
        super().__init__(arguments=arguments, selected={}, printed={}, **answers)

    def arguments_of(self, command: str) -> list[str | Path]:
        """Of the views, only `memory` takes --assume-width."""
        return [
            flag
            for flag in self.arguments
            if command == "memory" or "--assume-width" not in str(flag)
        ]

    def text_of(self, command: str) -> str:
        if command not in self.printed:
            self.printed[command] = run(
                "env", "COLUMNS=200", "sqtt", command, *self.arguments_of(command)
            )
        return str(self.printed[command].decode(errors="replace"))


@dataclass
class OnPage:
    page: str
    was_seen: bool = field(default=False, init=False)


@dataclass
class Table(OnPage):
    """The table under a heading that matches `heading`, which has the column `column`."""

    heading: str
    column: str
    # Its records in order, from the commands. For a table below a row, from that row's record.
    records: Callable[[Any], Sequence[Any]]
    cells: Callable[[Any, Any], Cells]
    # A command whose text must have the first row's percentages too.
    printed_by: str = ""
    is_printed: Callable[[Any], object] = lambda commands: True
    # Columns that the command prints elsewhere than on the row's line.
    printed_apart: tuple[str, ...] = ()
    below: "Table | None" = None


@dataclass
class Listing(OnPage):
    """A list that shows only the rows in sight, so that a row's own cells must say which it is."""

    heading: str
    cells: Callable[[Any, dict[str, str]], Cells]


@dataclass
class Figures(OnPage):
    heading: str
    cells: Callable[[Any], Cells]


@dataclass
class Sentence(OnPage):
    """A sentence that begins with `pattern`. `numbers` gives the lists that it may hold."""

    pattern: str
    numbers: Callable[[Any], Sequence[tuple[float, ...]]]


Entry = Table | Listing | Figures | Sentence


def share(part: float | None, whole: float) -> str:
    """As the commands print it, except that nothing hides a part that exceeds its whole."""
    if part is None or not whole:
        return DASH
    if part in (0, whole):
        return "100%" if part else "0%"
    percent = 100 * part / whole
    return "<0.1%" if percent < 0.05 else f"{min(percent, 99.9) if part < whole else percent:.1f}%"


def fraction(value: float | None) -> str | None:
    return None if value is None else f"{100 * value:.1f}%"


def numbers_in(text: str) -> list[float]:
    return [float(number.replace(",", "")) for number in re.findall(NUMBER, text)]


def rounds_to(value: float, shown: str) -> bool:
    step = 10.0 ** -len(shown.partition(".")[2])
    slack = 1.001 * step if shown in ("0.1", "99.9") else 0.5001 * step
    return abs(float(shown.replace(",", "")) - value) <= slack


def agrees(shown: str, expected: Expected) -> bool:
    if expected is None:
        return shown in ("", DASH)
    if isinstance(expected, str):
        return shown == " ".join(expected.split())
    values = expected if isinstance(expected, tuple) else (expected,)
    numbers = re.findall(NUMBER, re.sub(PLACE, "", shown).replace("\N{MINUS SIGN}", "-"))
    return len(numbers) == len(values) and all(map(rounds_to, values, numbers))


def strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield " ".join(value.replace("`", "").split())
    elif isinstance(value, SimpleNamespace | list):
        for item in value if isinstance(value, list) else vars(value).values():
            yield from strings_in(item)


@dataclass
class PageCheck:
    selection: str
    entries: list[Entry]
    commands: Commands
    tally: Tally

    def check(self, condition: object, label: str) -> None:
        self.tally.check(condition, f"{self.selection}: {label}")

    def cells(self, shown: dict[str, str], expected: Cells, where: str) -> None:
        self.check("pc" in shown or not expected.get("pc"), f"there is no pc {where}")
        for name, text in shown.items():
            if name not in expected:
                self.check(not re.search(r"\d", text), f"nothing explains {name} '{text}' {where}")
                continue
            is_right = agrees(text, expected[name])
            self.check(is_right, f"{name} {where} is '{text}', and not {expected[name]!r}")
            self.tally.counts["numbers"] += bool(re.search(r"\d", text))

    def table(self, block: Any, entry: Table, source: Any) -> None:
        records, where = entry.records(source), f"in the table of '{entry.column}'"
        self.check(
            block["count"] == len(records), f"{block['count']} rows {where}, not {len(records)}"
        )
        for row, record in zip(block["rows"], records, strict=False):
            self.cells(row["cells"], entry.cells(self.commands, record), where)
            for inner in row.get("below", []):
                self.check(entry.below, f"nothing explains the tables below the rows {where}")
                if entry.below:
                    self.table(inner, entry.below, record)
        if entry.printed_by and entry.is_printed(self.commands):
            first = block["rows"][0]["cells"]
            self.printed(
                {name: first[name] for name in first if name not in entry.printed_apart},
                entry.printed_by,
            )

    def printed(self, cells: dict[str, str], command: str) -> None:
        """The JSON does not say of which whole a command takes a share, but its text shows it."""
        shares = re.findall(r"([\d.]+)%", " ".join(cells.values()))
        # The commands leave out rows that are smaller than this.
        if not shares or float(shares[0]) < 1:
            return
        lines = [
            re.findall(r"([\d.]+)%", line) for line in self.commands.text_of(command).split("\n")
        ]

        def is_among(ours: str, theirs: list[str]) -> bool:
            return any(
                abs(float(ours) - float(one)) <= (0 if "." in one else 0.55) for one in theirs
            )

        is_printed = any(all(is_among(ours, line) for ours in shares) for line in lines)
        self.check(is_printed, f"no line of sqtt {command} has the shares of {cells}")
        self.tally.counts["printed rows"] += 1

    def block(self, block: Any) -> None:
        heading, rows = block["heading"], block["rows"]
        self.check(rows or "count" not in block, f"a table under '{heading}' is empty")
        for entry in self.entries if rows else []:
            if isinstance(entry, Sentence) or not re.fullmatch(entry.heading, heading):
                continue
            if isinstance(entry, Figures) and block["kind"] == "figures":
                entry.was_seen = True
                return self.cells(
                    rows[0]["cells"], entry.cells(self.commands), f"under '{heading}'"
                )
            if isinstance(entry, Table) and "count" in block and entry.column in rows[0]["cells"]:
                entry.was_seen = True
                return self.table(block, entry, self.commands)
            if isinstance(entry, Listing):
                entry.was_seen = True
                for row in rows:
                    self.cells(
                        row["cells"], entry.cells(self.commands, row["cells"]), f"in {heading}"
                    )
                return None
        return self.check(not rows, f"nothing explains {rows[:1]} under '{heading}'")

    def sentence(self, text: str) -> None:
        """What a sentence quotes from the commands needs no entry."""
        if not hasattr(self.commands, "quotes"):
            quotes = {quote for quote in strings_in(self.commands) if re.search(r"\d", quote)}
            self.commands.quotes = tuple(sorted(quotes, key=len, reverse=True))
        own = text.replace("`", "")
        for quote in self.commands.quotes:
            if quote in own and not re.fullmatch(NUMBER, quote):
                own = own.replace(quote, "")
        if not re.search(r"\d", re.sub(PLACE, "", own)):
            return
        allowed: list[tuple[float, ...]] = []
        for entry in self.entries:
            if isinstance(entry, Sentence) and re.match(entry.pattern, text):
                entry.was_seen = True
                allowed += entry.numbers(self.commands)
        self.check(
            any(agrees(own, numbers) for numbers in allowed), f"'{text}' has none of {allowed[:4]}"
        )
        self.tally.counts["sentences"] += 1


def check_figures(
    tab: Tab, selection: str, entries: list[Entry], commands: Commands, tally: Tally
) -> None:
    tab.go(selection)
    commands.selected = dict(parse_qsl(selection))
    name = commands.selected["page"]
    shown = tab.evaluate(READ_PAGE)
    page = PageCheck(selection, [entry for entry in entries if entry.page == name], commands, tally)
    page.check(len(shown["text"]) > 20, "the page is empty")
    page.check(
        not re.search(r"\b(NaN|undefined|Infinity)\b|cannot be shown", shown["text"]),
        "the page failed",
    )
    for block in shown["blocks"]:
        page.block(block)
        page.check(shown["width"] < 1280 or not block.get("is_cut"), f"'{block['heading']}' is cut")
        # A change can exceed what there was before, and is the only percentage that can.
        for row in block["rows"]:
            for column, text in row["cells"].items():
                shares = map(float, re.findall(r"([\d.]+)%", text))
                page.check(
                    column == "change" or max(shares, default=0) <= 100, f"{column} is {text}"
                )
    for text in shown["sentences"]:
        page.sentence(text)
    if shown["turns"]:
        sample = commands.memory.sites[int(commands.selected.get("site", 0))].sample
        page.check(shown["turns"] == sample.bank_turns.actual, f"{shown['turns']} turns are drawn")
    tally.counts["pages"] += 1
