"""Drives a report in Chromium, by the steps on standard input, and prints what they read.

    open FILE [SELECTION]   go SELECTION      reload             press KEY...     type TEXT
    click SELECTOR          point X Y         zoom X Y DELTA     drag X Y DX
    text SELECTOR           address           colour X Y         js EXPRESSION
    json FILE EXPRESSION    compare ARGUMENT...                  compare-diff ARGUMENT...
    resize WIDTH HEIGHT     focus SELECTOR    scroll SELECTOR Y

X and Y count from the corner of the timeline. `json` sees a dispatch's `views` and the `parts`, and
`compare` makes a report and checks it against the commands, as `compare-diff` does for a
comparison. Any console message, error or request fails.
"""

import json
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "utils/captures"))
from browser import Parts, chromium_tab
from reports import check_comparison, check_report
from tally import Tally


class Steps:
    def __init__(self, tab):
        self.tab, self.page, self.tally = tab, tab.page, Tally()

    def open(self, rest):
        file, _, selection = rest.partition(" ")
        self.tab.open(Path(file), selection)

    def go(self, rest):
        self.tab.go(rest)

    def reload(self, _):
        self.selection()
        self.page.reload()

    def press(self, rest):
        for key in rest.split():
            self.page.keyboard.press(key)
            self.tab.settle()

    def type(self, rest):
        self.page.keyboard.type(rest)
        self.page.wait_for_selector(".results:not([hidden])")

    def click(self, rest):
        self.page.locator(rest).first.click()

    def focus(self, rest):
        self.page.locator(rest).first.focus()

    def scroll(self, rest):
        selector, _, y = rest.rpartition(" ")
        self.page.locator(selector).first.evaluate("(box, y) => box.scrollTo(0, y)", int(y))

    def resize(self, rest):
        width, height = map(int, rest.split())
        self.page.set_viewport_size({"width": width, "height": height})

    def hover(self, rest):
        x, y, *more = map(int, rest.split())
        corner = self.page.locator("canvas").bounding_box()
        self.page.mouse.move(corner["x"] + x, corner["y"] + y)
        return corner["x"] + x, corner["y"] + y, *more

    def point(self, rest):
        self.page.mouse.click(*self.hover(rest))

    def zoom(self, rest):
        *_, delta = self.hover(rest)
        self.page.keyboard.down("Control")
        self.page.mouse.wheel(0, delta)
        self.page.keyboard.up("Control")

    def drag(self, rest):
        x, y, dx = self.hover(rest)
        self.page.mouse.down()
        self.page.mouse.move(x + dx, y)
        self.page.mouse.up()

    def text(self, rest):
        texts = [" ".join(text.split()) for text in self.page.locator(rest).all_inner_texts()]
        print("\n".join(filter(None, texts)) or "(none)")

    def selection(self):
        # The page writes the address after a pause, and timers fire in order.
        return self.page.evaluate("new Promise(f => setTimeout(() => f(location.hash), 80))")

    def address(self, _):
        print(self.selection())

    def colour(self, rest):
        read = """(canvas, [x, y]) => {
            const copy = new OffscreenCanvas(1, 1).getContext("2d");
            copy.drawImage(canvas, -x, -y);
            return [...copy.getImageData(0, 0, 1, 1).data];
        }"""
        print(bytes(self.page.locator("canvas").evaluate(read, [*map(int, rest.split())])).hex())

    def js(self, rest):
        print(json.dumps(self.page.evaluate(rest), ensure_ascii=False))

    def json(self, rest):
        file, _, expression = rest.partition(" ")
        parts = Parts(Path(file))
        print(json.dumps(eval(expression, {"parts": parts, "views": parts.views()})))

    def compare(self, rest):
        self.tally.subject = rest
        check_report(self.tab, rest.split(), Path(), self.tally)
        self.tally.print_summary()

    def compare_diff(self, rest):
        check_comparison(self.tab, rest.split(), Path(), self.tally)
        self.tally.print_summary()


with chromium_tab(width=1150) as tab:
    steps = Steps(tab)
    for line in sys.stdin.read().splitlines():
        name, _, rest = line.partition(" ")
        getattr(steps, name.replace("-", "_"))(rest)
        if tab.address:
            tab.settle()
    if tab.faults or steps.tally.failures:
        sys.exit("\n".join(["The page failed.", *tab.faults]))
