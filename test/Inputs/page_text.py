"""usage: page_text.py REPORT...

Prints every part of each report, unpacked: all that its reader can get at.
"""

import base64
import re
import sys
import zlib
from pathlib import Path

for report in sys.argv[1:]:
    for packed in re.findall(r'id="part-\d+">([^<]*)<', Path(report).read_text()):
        print(ascii(zlib.decompress(base64.b64decode(packed))))
