"""Give sqtt instrument copies of an object with damaged bytes, and fail if it crashes or hangs."""

import random
import subprocess
import sys
from pathlib import Path

original = Path(sys.argv[1]).read_bytes()
statuses = set()
for seed in range(int(sys.argv[2])):
    generator, damaged = random.Random(seed), bytearray(original)
    # The tables are at the two ends of the file.
    span = generator.choice([range(len(original)), range(3000), range(-2000, 0)])
    for position in generator.sample(span, generator.choice([1, 4, 30])):
        damaged[position] = generator.choice([0, 0xFF, generator.randrange(256)])
    Path("damaged.hsaco").write_bytes(damaged)
    command = ["sqtt", "instrument", "damaged.hsaco", "--addresses=memory,lds", "-o", "damaged.new"]
    Path("damaged.new").unlink(missing_ok=True)
    result = subprocess.run(command, capture_output=True, timeout=120, check=False)
    statuses.add(result.returncode)
    if result.returncode not in (0, 1) or Path("damaged.new").exists() == bool(result.returncode):
        sys.exit(
            f"seed {seed}: status {result.returncode}\n{result.stderr.decode(errors='replace')}"
        )
sys.exit(statuses != {0, 1})
