"""Drives a stock Firefox through Marionette, its own protocol. Playwright needs a patched build."""

import json
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from browser import Tab

# An error that comes before this runs leaves the page undrawn, which `settle` reports.
WATCH = """() => {
    const note = (text) => { document.documentElement.dataset.fault = text; };
    addEventListener("error", (event) => note(event.message));
    addEventListener("unhandledrejection", (event) => note(String(event.reason)));
    addEventListener("securitypolicyviolation", (event) => note(event.violatedDirective));
}"""
TAKE_FAULT = """() => {
    const { fault } = document.documentElement.dataset;
    delete document.documentElement.dataset.fault;
    return fault;
}"""


class FirefoxTab(Tab):
    def __init__(self, connection: socket.socket) -> None:
        super().__init__()
        self.stream = connection.makefile("rwb")
        self._receive()
        self.send("WebDriver:NewSession")

    def _receive(self) -> Any:
        """A message is its length in decimal, a colon, and JSON."""
        length = b""
        while (byte := self.stream.read(1)) != b":":
            if not byte:
                raise ConnectionError("Firefox closed the connection")
            length += byte
        return json.loads(self.stream.read(int(length)))

    def send(self, command: str, **parameters: Any) -> Any:
        message = json.dumps([0, 0, command, parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        *_, error, result = self._receive()
        if error:
            raise RuntimeError(f"{command}: {error['message']}")
        return result

    def navigate(self, url: str) -> None:
        self.send("WebDriver:Navigate", url=url)
        self.evaluate(WATCH)

    def evaluate(self, function: str, argument: Any = None) -> Any:
        script = f"return ({function})(arguments[0]);"
        return self.send("WebDriver:ExecuteScript", script=script, args=[argument])["value"]

    def press(self, letter: str) -> None:
        strokes = [{"type": kind, "value": letter} for kind in ("keyDown", "keyUp")]
        keyboard = {"type": "key", "id": "keyboard", "actions": strokes}
        self.send("WebDriver:PerformActions", actions=[keyboard])

    def settle(self) -> None:
        super().settle()
        if fault := self.evaluate(TAKE_FAULT):
            self.faults.append(f"error: {fault}")


def wait_for_port(profile: Path, firefox: "subprocess.Popen[bytes]") -> int:
    """Firefox chooses a free port, and writes it into its profile."""
    file, deadline = profile / "MarionetteActivePort", time.monotonic() + 120
    while firefox.poll() is None and time.monotonic() < deadline:
        if file.exists() and (port := file.read_text().strip()):
            return int(port)
        time.sleep(0.1)
    raise RuntimeError("Firefox did not start")


@contextmanager
def firefox_tab(width: int = 1280, height: int = 900) -> Iterator[FirefoxTab]:
    program = shutil.which("firefox-esr") or "firefox"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        profile = Path(folder)
        preferences = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0}
        (profile / "user.js").write_text(
            "".join(
                f'user_pref("{name}", {json.dumps(value)});\n'
                for name, value in preferences.items()
            )
        )
        command = [program, "--headless", "--marionette", "--no-remote", "--profile", folder]
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as firefox:
            try:
                address = ("127.0.0.1", wait_for_port(profile, firefox))
                with socket.create_connection(address, timeout=120) as connection:
                    tab = FirefoxTab(connection)
                    tab.send("WebDriver:SetWindowRect", width=width, height=height)
                    yield tab
            finally:
                firefox.terminate()
