"""Checks that all references within the manual lead somewhere: check_links.py ROOT.

A relative link must name a file, and its anchor must name a heading there. A path of the
repository that a page mentions must exist, and so must a page that the source code mentions. Every
page must be linked from the manual's index.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

CODE_BLOCK = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
RELATIVE_LINK = re.compile(r"\]\((?![a-z]+:)(?P<file>[^)#]*)(?:#(?P<anchor>[^)]*))?\)")
# lib/SQTTPlugin.so is in an installation, and include/hip is in ROCm's.
REPOSITORY_PATH = re.compile(
    r"(?<![\w/.-])(?:lib/(?!SQTT)[A-Z]|include/sqtt|(?:docs|test|tools|utils)/)[\w/.-]*\w"
)
# Comments also cite other projects' pages, but no name in this manual has an underscore.
PAGE_PATH = re.compile(r"(?<![\w/.-])docs/[A-Za-z/-]+\.md")


def prose(page: Path) -> str:
    return CODE_BLOCK.sub("", page.read_text())


def anchors(page: Path) -> set[str]:
    """Returns the anchors that GitHub gives to the page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> Iterator[str]:
    for link in RELATIVE_LINK.finditer(prose(page)):
        target = page.parent / link["file"] if link["file"] else page
        if not target.exists():
            yield f"there is no file {link['file']}"
        elif link["anchor"] and link["anchor"] not in anchors(target):
            yield f"{target.name} has no heading #{link['anchor']}"


def missing_paths(root: Path, file: Path, pattern: re.Pattern[str]) -> Iterator[str]:
    for path in pattern.findall(file.read_text(errors="replace")):
        if not (root / path).exists():
            yield f"there is no {path}"


def problems(root: Path) -> Iterator[tuple[Path, str]]:
    index = root / "docs/README.md"
    indexed = {index.parent / link["file"] for link in RELATIVE_LINK.finditer(prose(index))}
    manual = sorted(root.glob("docs/**/*.md"))
    for page in [*sorted(root.glob("*.md")), *manual]:
        yield from ((page, problem) for problem in broken_links(page))
        yield from ((page, problem) for problem in missing_paths(root, page, REPOSITORY_PATH))
    for page in manual:
        if page not in indexed | {index}:
            yield page, "the index does not link to it"
    for folder in ["include", "lib", "tools", "utils"]:
        for source in filter(Path.is_file, sorted((root / folder).rglob("*"))):
            yield from ((source, problem) for problem in missing_paths(root, source, PAGE_PATH))


if __name__ == "__main__":
    root = Path(sys.argv[1])
    messages = [f"{file.relative_to(root)}: {problem}" for file, problem in problems(root)]
    sys.exit("\n".join(messages) or None)
