"""Compares private fits with the reference AIM and MST, on tables whose levels every tool is told.

    pip install -r bench/private/requirements.txt
    OMP_NUM_THREADS=1 python bench/private/private.py TABLES

It runs whatever the results file lacks, and prints the comparison. TABLES is the folder that bench/peers takes.
"""

import argparse
import itertools
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import domains
import fidelity
import pandas as pd
import references

HERE = Path(__file__).parent
DELTA = 1e-6
# Every tool makes so many rows, so that chance in drawing them adds little.
ROWS = 100_000


def run(tool: str, case: domains.Case, epsilon: float) -> Iterator[tuple[str, pd.DataFrame, float]]:
    """Yield each output's name, its rows and its CPU seconds. One run of ImpuGen also gives ``graphical``."""
    if tool != "impugen":
        start = time.process_time()
        rows = references.synthesise(tool, case, epsilon, DELTA, ROWS)
        yield tool, rows, time.process_time() - start
        return
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        flags = [f"-epsilon={epsilon}", f"-rows={ROWS}", *map(str, domains.write(case, folder)), name]
        seconds = subprocess.check_output(["go", "run", "./synthesise", *flags], cwd=HERE, text=True).split()
        for output, printed in zip(["graphical", "impugen"], seconds, strict=True):
            yield output, pd.read_csv(folder / f"{output}.csv"), float(printed)


def score(case: domains.Case, rows: pd.DataFrame, seconds: float) -> dict[Any, float]:
    return {
        "two_way": round(fidelity.total_variation(case, rows, 2), 4),
        "three_way": round(fidelity.total_variation(case, rows, 3), 4),
        "auc": round(fidelity.auc(case, rows), 4),
        "seconds": round(seconds),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="TABLES")
    parser.add_argument("--tables", nargs="+", default=list(domains.COLUMNS), choices=list(domains.COLUMNS))
    parser.add_argument("--epsilons", nargs="+", type=float, default=[1.0, 3.0, 10.0])
    tools = ["impugen", "aim", "mst"]
    parser.add_argument("--tools", nargs="+", default=tools, choices=[*tools, "aim-full"])
    parser.add_argument("--results", type=Path, default=HERE / "results.csv")
    options = parser.parse_args()
    results = pd.read_csv(options.results).to_dict("records") if options.results.exists() else []
    for name, epsilon, tool in itertools.product(options.tables, options.epsilons, options.tools):
        if any((r["table"], r["epsilon"], r["tool"]) == (name, epsilon, tool) for r in results):
            continue
        case = domains.load(options.folder, name)
        for output, rows, seconds in run(tool, case, epsilon):
            results.append({"table": name, "epsilon": epsilon, "tool": output, **score(case, rows, seconds)})
        pd.DataFrame(results).to_csv(options.results, index=False)
    print(pd.DataFrame(results).pivot(index=["table", "epsilon"], columns="tool").to_string(na_rep=""))


if __name__ == "__main__":
    main()
