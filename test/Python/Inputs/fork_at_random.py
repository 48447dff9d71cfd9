"""Forks again and again while other threads use the package, and uses it in each child."""

import os
import random
import signal
import sys
import threading
import time
import warnings

import sqtt

warnings.simplefilter("ignore", DeprecationWarning)
folder, forks = sys.argv[1], int(sys.argv[2])
latest_batch = sqtt.open(folder).instructions


def read_batches() -> None:
    global latest_batch
    for batch in sqtt.open(folder, kernel="loop").instructions.batches(1):
        latest_batch = batch
        assert batch["instruction"][-1] == "s_endpgm"


def run_view() -> None:
    # Each engine is decoded on a thread of its own.
    assert sqtt.open(folder).annotate(jobs=2).table("functions")["name"][0] == "loop"


def instrument() -> None:
    assert "@k" in sqtt.instrument("define amdgpu_kernel void @k() { ret void }", target="gfx942")


def repeat() -> None:
    while not finished.is_set():
        random.choice(TASKS)()


TASKS = [read_batches, run_view, instrument]
finished = threading.Event()
threads = [threading.Thread(target=repeat) for _ in range(3)]
for thread in threads:
    thread.start()
working_children = 0
while working_children < forks:
    time.sleep(random.uniform(0, 0.002))
    if not os.fork():
        # This ends a child that hangs.
        signal.alarm(30)
        assert latest_batch["instruction"][-1] == "s_endpgm"
        for task in TASKS:
            task()
        os._exit(0)
    if os.wait()[1]:
        break
    working_children += 1
print(working_children, "children work;", sum(map(threading.Thread.is_alive, threads)), "threads")
finished.set()
