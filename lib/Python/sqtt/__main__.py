"""Print the folder of the programs, the drop-in decoder or the headers; without a name, all."""

import argparse

from . import paths

parser = argparse.ArgumentParser("python -m sqtt", description=__doc__)
parser.add_argument("name", nargs="?", choices=paths.__all__)
if wanted := parser.parse_args().name:
    print(getattr(paths, wanted))
else:
    for name in paths.__all__:
        print(f"{name:8}{getattr(paths, name)}")
