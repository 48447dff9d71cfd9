"""Prints Python expressions about the JSON document on standard input, one to a line.

They see the document as `doc`, and its first dispatch as `d`. Keys are attributes too.
"""

import json
import sys


class Fields(dict):
    __getattr__ = dict.__getitem__


doc = json.loads(sys.stdin.buffer.read().decode(), object_hook=Fields)
names = {"doc": doc, "d": doc["dispatches"][0] if isinstance(doc.get("dispatches"), list) else None}
for expression in sys.argv[1:]:
    print(json.dumps(eval(expression, names), sort_keys=True))
