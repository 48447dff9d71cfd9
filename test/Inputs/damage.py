"""usage: damage.py FILE COUNT

Writes COUNT damaged copies of the file, each into a numbered folder: flipped, cut or spliced.
"""

import random
import sys
from pathlib import Path

path = Path(sys.argv[1])
for seed in range(int(sys.argv[2])):
    chance = random.Random(seed)
    data = bytearray(path.read_bytes())
    first, second = sorted(chance.sample(range(8, len(data)), 2))
    if seed % 3 == 0:
        for _ in range(4):
            data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
    elif seed % 3 == 1:
        del data[second:]
    else:
        data[first:second] = data[chance.randrange(len(data)) :][: (second - first) // 2]
    folder = Path("damaged", str(seed))
    folder.mkdir(parents=True)
    (folder / path.name).write_bytes(data)
