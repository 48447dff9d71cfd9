"""Checks that each field which C++ reads by name is declared: check_names.py FOLDER..."""

import re
import subprocess
import sys
from pathlib import Path

sources = {file: file.read_text() for name in sys.argv[1:] for file in Path(name).rglob("*.cpp")}
schema = subprocess.check_output(["sqtt", "schema"], text=True)
# The schema lacks the fields that only serve the text.
declared = set(re.findall(r'"(\w+)": \{', schema))
declared.update(*(re.findall(r'\.add\(\s*"(\w+)"', text) for text in sources.values()))
problems = [
    f"{file} reads '{name}', which no record has"
    for file, text in sources.items()
    for path in re.findall(r'\["([\w.]+)"\](?! = )', text)
    for name in path.split(".")
    if name not in declared
]
sys.exit("\n".join(problems) or None)
