"""Validates each command's JSON against its schema: validate.py CAPTURE..."""

import json
import re
import subprocess
import sys

from jsonschema import Draft202012Validator


def sqtt(*words):
    return subprocess.run(["sqtt", *words], capture_output=True, text=True, check=False)


commands = re.search(r"these have: (.*)", sqtt("schema", "none").stderr)[1].split(", ")
for command in sorted(set(commands) - {"record", "funcmap"}):
    schema = json.loads(sqtt("schema", command).stdout)
    Draft202012Validator.check_schema(schema)
    validator = Draft202012Validator(schema)
    outputs = [
        sqtt(command, "--json", *[capture] * (1 + (command == "diff"))).stdout
        for capture in sys.argv[1:]
    ]
    documents = [json.loads(output) for output in outputs if output]
    assert documents, f"{command} gave no result"
    for document in documents:
        validator.validate(document)
        assert not validator.is_valid(document | {"schema_version": "1"})
