"""Runs a command on a terminal, steps in at a given moment, and prints what a user would see.

It prints the screen as it was at that moment, each of its lines after `then:`. It goes on with the
last screen, after `end:`, and with how the command ended. The time limit only keeps a test that has
failed from hanging.
"""

import argparse
import fcntl
import os
import pty
import re
import select
import signal
import subprocess
import sys
import termios
import time
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--until-text", help="step in when the screen matches this")
parser.add_argument("--until-file", help="step in when a file matches this pattern")
parser.add_argument("--ctrl-c", action="store_true", help="press these keys")
parser.add_argument("--send", help="send this signal to the command alone")
parser.add_argument("--run", help="run this in a shell, with the pid in $WATCHED")
parser.add_argument("--ignore", help="start the command with this signal ignored")
parser.add_argument("command", nargs="+")
options = parser.parse_args()


def screen_of(output):
    """Obeys the few controls that the programs use."""
    lines, column, saved = [""], 0, 0
    for code in re.findall(r"\x1b(?:[78]|\[[?\d;]*[a-zA-Z])|[^\x1b]", output.decode("latin-1")):
        if code == "\n":
            lines.append("")
        elif code == "\r":
            column = 0
        elif code == "\x1b7":
            saved = column
        elif code == "\x1b8":
            column = saved
        elif code == "\x1b[K":
            lines[-1] = lines[-1][:column]
        elif len(code) == 1:
            lines[-1] = lines[-1][:column].ljust(column) + code + lines[-1][column + 1 :]
            column += 1
    return lines


def take_terminal():
    fcntl.ioctl(2, termios.TIOCSCTTY, 0)
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        ignores = name == options.ignore
        signal.signal(signal.Signals[name], signal.SIG_IGN if ignores else signal.SIG_DFL)


def read_until(condition):
    """Returns whether the condition came to hold before the command ended."""
    deadline = time.monotonic() + 120
    while not condition():
        has_ended = child.poll() is not None
        if select.select([controller], [], [], 0.002)[0]:
            output.extend(os.read(controller, 1 << 16))
        elif has_ended:
            return False
        if time.monotonic() > deadline:
            os.killpg(child.pid, signal.SIGKILL)
            sys.exit(f"the command hangs, with this screen: {screen_of(output)}")
    return True


def is_time():
    if options.until_text:
        return re.search(options.until_text, "\n".join(screen_of(output)))
    return any(Path().glob(options.until_file))


def show(label):
    for line in filter(None, screen_of(output)):
        print(f"{label}: {line}")


controller, terminal = pty.openpty()
output = bytearray()
child = subprocess.Popen(
    options.command,
    stdout=terminal,
    stderr=terminal,
    start_new_session=True,
    preexec_fn=take_terminal,
    env=os.environ | {"TERM": "xterm"},
)
if not read_until(is_time):
    sys.exit(f"the command ended too soon, with this screen: {screen_of(output)}")
show("then")
if options.ctrl_c:
    os.write(controller, b"\x03")
if options.send:
    child.send_signal(signal.Signals[options.send])
os.environ["WATCHED"] = str(child.pid)
helper = subprocess.Popen(options.run or ":", shell=True, stdout=sys.stderr)
read_until(lambda: False)
helper.wait(120)
show("end")
status = child.returncode
print(f"died by {signal.Signals(-status).name}" if status < 0 else f"exited with {status}")

shares = [int(share) for share in re.findall(rb", (\d+)%, \d+ s", output)]
if shares != sorted(shares):
    sys.exit(f"the progress went backwards: {shares}")
