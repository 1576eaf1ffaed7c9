"""Runs one peer in its own environment: worker.py MODULE NAME SEED CAP SETTINGS, from task.npz to result.npz."""

import importlib
import json
import sys

import numpy as np
from task import Task


def main() -> None:
    module, name, seed, cap, settings = sys.argv[1:]
    given = np.load("task.npz")
    task = Task(given["cells"], given["is_category"], int(given["cut"]), int(seed), float(cap), json.loads(settings))
    cells = getattr(importlib.import_module(module), name)(task)
    np.savez("result.npz", cells=cells, seconds=task.seconds(), capped=task.capped)


if __name__ == "__main__":
    main()
