#!/usr/bin/env python3
"""Put Apache's nanoarrow, which the wheel's Arrow writer uses, into a folder as C source.

PyPI has the C library only inside the source archive of its Python bindings, so pip gets that.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

VERSION = "0.10.0"
SHA256 = "70758697b6ca333b3612b6dd3496a9bc7cac1c2bb51530fd8402b60a5960adf1"
# pip builds a source archive to learn its metadata. These settings leave nothing to compile.
REQUIREMENTS = f"""--no-binary nanoarrow
nanoarrow=={VERSION} --hash=sha256:{SHA256} \
--config-settings=compile-args=--version --config-settings=install-args=--tags=none
"""


def install(folder: Path) -> None:
    stamp = folder / "version"
    if stamp.is_file() and stamp.read_text() == VERSION:
        return
    print(f"==> Downloading with pip, into {folder}: nanoarrow=={VERSION}", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "requirements.txt").write_text(REQUIREMENTS)
        pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
        subprocess.run(
            [*pip, "download", "--no-deps", "-rrequirements.txt"], cwd=scratch, check=True
        )
        shutil.unpack_archive(Path(scratch, f"nanoarrow-{VERSION}.tar.gz"), scratch)
        library = Path(scratch, f"nanoarrow-{VERSION}/subprojects/arrow-nanoarrow")
        bundler = library / "ci/scripts/bundle.py"
        subprocess.run([sys.executable, bundler, "--output-dir", folder.absolute()], check=True)
    stamp.write_text(VERSION)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    install(parser.parse_args().folder)
