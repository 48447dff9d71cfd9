"""Opens a report in a headless browser, and reads its parts without one."""

import base64
import json
import re
import shutil
import zlib
from abc import ABC, abstractmethod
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


SETTLE = """async () => {
    const frame = () => new Promise(requestAnimationFrame);
    const deadline = Date.now() + 30000;
    await frame(), await frame();
    while (!document.querySelector("main[aria-busy=false]")) {
        if (Date.now() > deadline) throw new Error("the page is never drawn");
        await frame();
    }
    await frame(), await frame();
}"""


class Tab(ABC):
    """`faults` gets what the browser complains of, which includes every uncaught error."""

    def __init__(self) -> None:
        self.address = ""
        self.faults: list[str] = []

    @abstractmethod
    def navigate(self, url: str) -> None: ...

    @abstractmethod
    def evaluate(self, function: str, argument: Any = None) -> Any: ...

    @abstractmethod
    def press(self, letter: str) -> None: ...

    def open(self, report: Path, selection: str = "") -> None:
        self.navigate("about:blank")
        self.address = report.resolve().as_uri()
        self.navigate(f"{self.address}#{selection}")
        self.settle()

    def go(self, selection: str) -> None:
        self.evaluate("hash => { location.hash = hash; }", selection)
        self.settle()

    def settle(self) -> None:
        """Waits until the page that the address names is drawn."""
        self.evaluate(SETTLE)

    def texts(self, selector: str) -> list[str]:
        read = "selector => [...document.querySelectorAll(selector)].map(found => found.innerText)"
        return [" ".join(text.split()) for text in self.evaluate(read, selector)]

    def links(self, selector: str) -> list[str]:
        """The selections that those links lead to."""
        read = "selector => [...document.querySelectorAll(selector)].map(link => link.hash)"
        return [link.removeprefix("#") for link in self.evaluate(read, selector)]


class ChromiumTab(Tab):
    """Console messages, dialogs and requests for anything but the report are faults too."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self.page = page
        page.on("console", lambda message: self.faults.append(f"console: {message.text}"))
        page.on("pageerror", lambda error: self.faults.append(f"error: {error.stack}"))
        page.on("dialog", lambda dialog: self.faults.append(f"dialog: {dialog.message}"))
        page.on("request", lambda request: self._note_request(request.url))

    def _note_request(self, url: str) -> None:
        if url != self.address:
            self.faults.append(f"request: {url}")

    def navigate(self, url: str) -> None:
        self.page.goto(url)

    def evaluate(self, function: str, argument: Any = None) -> Any:
        return self.page.evaluate(function, argument)

    def press(self, letter: str) -> None:
        self.page.keyboard.press(letter)


@contextmanager
def chromium_tab(width: int = 1280, height: int = 900) -> Iterator[ChromiumTab]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield ChromiumTab(
            browser.new_page(viewport={"width": width, "height": height}, offline=True)
        )
        browser.close()
