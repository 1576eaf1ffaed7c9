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
        "extra_trees": "runner",
        "iterative": "runner",
        "miceforest": "forests",
        "hyperimpute": "hyperimpute",
        "missforest": "hyperimpute",
        "em": "hyperimpute",
        "gain": "hyperimpute",
    },
    "generate": {
        "mostlyai": "mostlyai",
        "arf": "forests",
        "copula": "sdv",
        "ctgan": "sdv",
        "tvae": "sdv",
        "tabddpm": "synthcity",
    },
}
OURS = {
    "impugen": [],
    "impugen_200_steps": ["--steps=200"],
    "impugen_fast": ["--effort=fast"],
    "impugen_best": ["--effort=best"],
}

# A peer whose first round outlasts this many caps has no result.
PATIENCE = 4
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "LOKY_MAX_CPU_COUNT"], "1")


class NoResult(Exception):
    """A tool did not install, failed or ran out of time."""


@dataclass
class Output:
    cells: Any
    seconds: float
    capped: bool = False
    means: Any = None  # fills for the squared error, if a tool makes them apart
    bounds: Any = None  # the lower and the upper ends of 90% intervals


@cache
def interpreter(environment: str) -> Path | None:
    """Install an environment if its list has changed. It returns None if that fails."""
    if environment == "runner":
        return Path(sys.executable)
    folder, wanted = HOME / "envs" / environment, HERE / "envs" / f"{environment}.txt"
    installed = folder / "installed.txt"
    if not installed.exists() or installed.read_text() != wanted.read_text():
        subprocess.run(["uv", "venv", "-q", "--clear", "--python", sys.executable, folder], check=True)
        install = ["uv", "pip", "install", "-q", "-p", folder, "-r", wanted, "--excludes", HERE / "envs" / "unused.txt"]
        if subprocess.run(list(map(str, install)), check=False).returncode:
            return None
        installed.write_text(wanted.read_text())
    return folder / "bin" / "python"


def run_peer(
    job: str, name: str, data: Data, given: pd.DataFrame, seed: int, cap: float, folder: Path, settings: dict[str, Any]
) -> Output:
    if (python := interpreter(PEERS[job][name])) is None:
        raise NoResult("did not install")
    cells = data.numbers(given)
    np.savez(folder / "task.npz", cells=cells, is_category=data.is_category, cut=data.cut)
    module, limit = {"impute": "imputers", "generate": "generators"}[job], int(PATIENCE * cap)
    done = subprocess.run(
        [str(word) for word in (python, HERE / "worker.py", module, name, seed, cap, json.dumps(settings))],
        cwd=folder,
        env=os.environ | ONE_THREAD,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (limit, limit)),
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        print(done.stderr[-2000:], file=sys.stderr)
        raise NoResult("failed" if done.returncode > 0 else f"no result in {limit} s")
    result = np.load(folder / "result.npz")
    return Output(tidied(result["cells"], cells), float(result["seconds"]), bool(result["capped"]))


def tidied(made: Any, seen: Any) -> Any:
    """Do for a peer what ImpuGen does for itself: keep each column's range and decimals."""
    made = np.where(np.isnan(made), np.nanmedian(seen, axis=0), made)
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
    def seconds_of(*words: str) -> float:
        return run_command(folder, seed, *words)[1]

    def made() -> Any:
        return data.numbers(read_text(folder / "made.csv"))

    given[: data.cut].to_csv(folder / "train.csv", index=False)
    seconds = seconds_of("fit", "train.csv", "-o", "model.impugen", *data.kinds, *OURS[name])
    if job == "generate":
        seconds += seconds_of("generate", "--model=model.impugen", "-o", "made.csv")
        return Output(made(), seconds)
    given.to_csv(folder / "all.csv", index=False)
    fill = ["impute", "all.csv", "--model=model.impugen", "-o", "made.csv"]
    seconds += seconds_of(*fill)
    medians = made()
    seconds_of(*fill, "--estimate=mean")
    means = made()
    seconds_of(*fill, "--interval=0.9")
    wide = pd.read_csv(folder / "made.csv", low_memory=False)
    bounds = [wide.reindex(columns=given.columns + end).to_numpy(float) for end in ("_lower", "_upper")]
    return Output(medians, seconds, means=means, bounds=bounds)
