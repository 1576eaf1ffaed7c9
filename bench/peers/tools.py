"""Runs a tool on one thread, and returns its table and its CPU seconds."""

import json
import os
import resource
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from cases import Data, read_text

HERE = Path(__file__).resolve().parent
HOME = Path(os.environ["IMPUGEN_BENCH"])
BINARY = HOME / "impugen"

# Each peer's environment, by its function in imputers.py or generators.py.
PEERS = {
    "impute": {
        "lightgbm": "runner",
        "lightgbm_squared": "runner",
        "extra_trees": "runner",
        "iterative": "runner",
        "r_mice": "r",
        "r_missforest": "r",
        "miceforest": "forests",
        "hyperimpute": "hyperimpute",
        "missforest": "hyperimpute",
        "em": "hyperimpute",
        "gain": "hyperimpute",
    },
    "generate": {
        "mostlyai": "mostlyai",
        "cart": "runner",
        "forest_diffusion": "forestdiffusion",
        "arf": "forests",
        "copula": "sdv",
        "ctgan": "sdv",
        "tvae": "sdv",
        "tabddpm": "synthcity",
    },
}
MODULES = {"impute": "imputers", "generate": "generators"}
OURS = {
    "impugen": [],
    "impugen_mean": ["--estimate=mean", "--interval=0.9"],
    "impugen_fast": ["--effort=fast"],
    "impugen_300_steps": ["--steps=300"],
    "impugen_100_steps": ["--steps=100"],
}
BOUNDS = ("_lower", "_upper")

# A peer whose first round outlasts this many caps has no result.
PATIENCE = 6
ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OMP_THREAD_LIMIT", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "LOKY_MAX_CPU_COUNT"], "1"
)


class NoResult(Exception):
    """A tool did not install, failed or ran out of time."""


@dataclass
class Output:
    cells: Any
    seconds: float
    capped: bool = False
    untidied: Any = None  # a peer's own values
    bounds: Any = None  # the lower and the upper ends of 90% intervals


@cache
def programs(environment: str) -> Path:
    """Install an environment if its list has changed, and return the folder of its programs."""
    if environment == "runner":
        return Path(sys.executable).parent
    folder, wanted = HOME / "envs" / environment, HERE / "envs" / f"{environment}.txt"
    installed = folder / "installed.txt"
    if installed.exists() and installed.read_text() == wanted.read_text():
        return folder / "bin"
    commands: list[list[str | Path]] = [
        ["uv", "venv", "-q", "--clear", "--python", sys.executable, folder],
        ["uv", "pip", "install", "-q", "-p", folder, "-r", wanted, "--excludes", HERE / "envs" / "unused.txt"],
    ]
    if environment == "r":
        commands = [["micromamba", "create", "-qy", "-p", folder, "-c", "conda-forge", "-f", wanted]]
    if any(subprocess.run(command, check=False).returncode for command in commands):
        raise NoResult("did not install")
    installed.write_text(wanted.read_text())
    return folder / "bin"


def run_peer(
    job: str, name: str, data: Data, given: pd.DataFrame, seed: int, cap: float, folder: Path, settings: dict[str, Any]
) -> Output:
    environment = PEERS[job][name]
    python = programs("runner" if environment == "r" else environment) / "python"
    cells, limit = data.numbers(given), int(PATIENCE * cap)
    np.savez(folder / "task.npz", cells=cells, is_category=data.is_category, cut=data.cut)
    done = subprocess.run(
        [str(word) for word in (python, HERE / "worker.py", MODULES[job], name, seed, cap, json.dumps(settings))],
        cwd=folder,
        env=os.environ | ONE_THREAD | {"PATH": f"{programs(environment)}{os.pathsep}{os.environ['PATH']}"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (limit, limit)),
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        print(done.stderr[-2000:], file=sys.stderr)
        raise NoResult("failed" if done.returncode > 0 else f"no result in {limit} s")
    result = np.load(folder / "result.npz")
    made = np.where(np.isnan(result["cells"]), np.nanmedian(cells, axis=0), result["cells"])
    return Output(tidied(made, cells), float(result["seconds"]), bool(result["capped"]), made)


def tidied(made: Any, seen: Any) -> Any:
    """Do for a peer what ImpuGen does for itself: keep each column's range and decimals."""
    made = made.clip(np.nanmin(seen, axis=0), np.nanmax(seen, axis=0))
    for j, values in enumerate(seen.T):
        places = next((n for n in range(12) if np.array_equal(values, values.round(n), equal_nan=True)), None)
        if places is not None:
            made[:, j] = made[:, j].round(places) + 0.0
    return made


def run_command(folder: Path, seed: int, *words: str) -> tuple[str, float]:
    """Run ImpuGen, and return what it prints and its CPU seconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    printed = subprocess.check_output([BINARY, *words, f"--seed={seed}", "--threads=1", "--quiet"], cwd=folder)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return printed.decode(), after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def run_ours(job: str, name: str, data: Data, given: pd.DataFrame, seed: int, folder: Path) -> Output:
    """Run the README's one command. Like the peers, it is told of categories that look like numbers."""
    given.to_csv(folder / "given.csv", index=False)
    codes = [column for column, levels in data.levels.items() if all(x.lstrip("-").isdigit() for x in levels)]
    flags = [*OURS[name], *(f"--categorical={column}" for column in codes)]
    _, seconds = run_command(folder, seed, job, "given.csv", "-o", "made.csv", *flags)
    made = read_text(folder / "made.csv")
    bounds = [made.reindex(columns=given.columns + end).replace("", "nan").to_numpy(float) for end in BOUNDS]
    # A gap that is left, or a label that is made up, counts as a value below all the real ones.
    cells = data.numbers(made)
    return Output(np.where(np.isnan(cells), data.numbers(data.truth).min(axis=0) - 1, cells), seconds, bounds=bounds)
