"""Opens a report in headless Chromium, and reads its parts without one."""

import base64
import json
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright


class Parts:
    def __init__(self, report: Path) -> None:
        text = report.read_text()
        self.packed = dict(re.findall(r'id="part-(\d+)">([^<]*)<', text))
        self.index = self.json(re.findall(r'data-index="(\d+)"', text)[0])

    def raw(self, part: int | str) -> bytes:
        return zlib.decompress(base64.b64decode(self.packed[str(part)]))

    def json(self, part: int | str) -> Any:
        return json.loads(self.raw(part))

    def views(self, dispatch: int = 0) -> Any:
        return self.json(self.index["dispatches"][dispatch]["part"])


class Tab:
    """`faults` gets every console message, uncaught error, dialog and request for anything else."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.address = ""
        self.faults: list[str] = []
        page.on("console", lambda message: self.faults.append(f"console: {message.text}"))
        page.on("pageerror", lambda error: self.faults.append(f"error: {error.stack}"))
        page.on("dialog", lambda dialog: self.faults.append(f"dialog: {dialog.message}"))
        page.on("request", lambda request: self._note_request(request.url))

    def _note_request(self, url: str) -> None:
        if url != self.address:
            self.faults.append(f"request: {url}")

    def open(self, report: Path, selection: str = "") -> None:
        self.page.goto("about:blank")
        self.address = report.resolve().as_uri()
        self.page.goto(f"{self.address}#{selection}")
        self.settle()

    def go(self, selection: str) -> None:
        self.page.evaluate("hash => { location.hash = hash; }", selection)
        self.settle()

    def settle(self) -> None:
        """Waits until the page that the address names is drawn."""
        frames = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        self.page.evaluate(frames)
        self.page.wait_for_selector("main[aria-busy=false]")
        self.page.evaluate(frames)

    def texts(self, selector: str) -> list[str]:
        return [" ".join(text.split()) for text in self.page.locator(selector).all_inner_texts()]

    def rows(self, title: str) -> list[dict[str, str]]:
        """The first table under that heading, by the names of its columns."""
        table = f"section:has(> h2:text-is('{title}')) > .table > table"
        read = """table => [...table.rows].filter(row => !row.className)
            .map(row => [...row.cells].map(cell => cell.innerText))"""
        cells = self.page.locator(table).first.evaluate(read)
        return [dict(zip(cells[0], row, strict=True)) for row in cells[1:]]


@contextmanager
def browser_tab(width: int = 1400, height: int = 900) -> Iterator[Tab]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield Tab(browser.new_page(viewport={"width": width, "height": height}, offline=True))
        browser.close()
