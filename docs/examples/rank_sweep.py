"""Rank the captures in a folder by the mean life of a wave: rank_sweep.py FOLDER.

That is a fair measure for configurations that give each wave the same work.
"""

import sys
from pathlib import Path

import sqtt
from distributed import Client


def read_waves(capture: Path) -> sqtt.Table:
    """Runs on a worker. The table is pickled for the way back."""
    waves = sqtt.open(capture).waves
    if not waves["finished"].any():
        raise sqtt.Error("no wave was traced to its end")
    return waves


def main(folder: Path) -> None:
    tables = {}
    with Client(dashboard_address=None) as cluster:
        jobs = {run.name: cluster.submit(read_waves, run.absolute()) for run in folder.iterdir()}
        for name, job in jobs.items():
            try:
                tables[name] = job.result()
            except sqtt.Error as error:
                print(f"{name} is left out: {error}", file=sys.stderr)

    waves = sqtt.concat(tables)
    lives, finished, captures = (
        waves["end"] - waves["begin"],
        waves["finished"] == 1,
        waves["capture"],
    )
    means = {name: lives[finished & (captures == name)].mean() for name in tables}
    print("cycles a wave  capture")
    for name, mean in sorted(means.items(), key=lambda row: row[1]):
        print(f"{mean:13,.0f}  {name}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
