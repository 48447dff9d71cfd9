"""usage: on_terminal.py COLUMNS COMMAND...

Runs the command with a terminal of that width as its standard output, and prints what it wrote.
"""

import contextlib
import os
import pty
import subprocess
import sys
import termios

ours, theirs = pty.openpty()
termios.tcsetwinsize(theirs, (24, int(sys.argv[1])))
with subprocess.Popen(sys.argv[2:], stdout=theirs) as child:
    os.close(theirs)
    # Linux ends the output with an error.
    with contextlib.suppress(OSError):
        while text := os.read(ours, 4096):
            sys.stdout.buffer.write(text.replace(b"\r", b""))
sys.exit(child.returncode)
