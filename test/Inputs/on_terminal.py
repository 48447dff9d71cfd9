"""usage: on_terminal.py COLUMNS COMMAND...

Runs the command with a terminal of that width as its standard output, and prints what it wrote.
"""

import contextlib
import os
import pty
import subprocess
import sys
import termios

controller, terminal = pty.openpty()
termios.tcsetwinsize(terminal, (24, int(sys.argv[1])))
with subprocess.Popen(sys.argv[2:], stdout=terminal) as child:
    os.close(terminal)
    # Linux ends the output with an error.
    with contextlib.suppress(OSError):
        while text := os.read(controller, 4096):
            sys.stdout.buffer.write(text.replace(b"\r", b""))
sys.exit(child.returncode)
