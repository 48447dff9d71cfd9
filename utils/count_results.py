"""Print how many tests passed and failed: count_results.py FOLDER OTHER_FAILURES."""

import json
import sys
from pathlib import Path
from xml.etree import ElementTree

folder, failed = Path(sys.argv[1]), int(sys.argv[2])
passed = skipped = 0
for results in folder.glob("results.json"):
    codes = [test["code"] for test in json.loads(results.read_text())["tests"]]
    passed, skipped = codes.count("PASS"), codes.count("UNSUPPORTED")
    failed += len(codes) - passed - skipped - codes.count("EXCLUDED")
for results in folder.glob("pytest-*.xml"):
    for case in ElementTree.parse(results).iter("testcase"):
        tags = {child.tag for child in case}
        if tags & {"failure", "error"}:
            failed += 1
        elif "skipped" in tags:
            skipped += 1
        else:
            passed += 1
print(f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""))
sys.exit(failed > 0 or not passed)
