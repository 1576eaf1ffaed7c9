"""Measure what protection costs and what it leaves exposed, on a folder of CSV tables.

Each table is split at random, and one model is fitted on the larger part. It generates as
many rows with and without protection, and `impugen evaluate` scores both against the holdout.
A datasets.json in the folder may give each table's `file` and `categorical` columns.
"""

import argparse
import csv
import gzip
import json
import os
import random
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

SCORES = ("dpi_mia", "detector_auc", "exact_copies")
MODES = {"protected": [], "unprotected": ["--no-protection"]}


@dataclass
class Table:
    name: str
    path: Path
    categorical: list[str]


def find_tables(folder: Path) -> list[Table]:
    index = folder / "datasets.json"
    if index.exists():
        listed = json.loads(index.read_text())
        return [Table(n, folder / t["file"], t["categorical"]) for n, t in listed.items()]
    return [Table(p.name.split(".")[0], p, []) for p in sorted(folder.glob("*.csv*"))]


def split(table: Path, folder: Path, holdout: float, limit: int | None) -> None:
    opener = gzip.open if table.suffix == ".gz" else open
    with opener(table, "rt", newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    random.Random(0).shuffle(rows)
    rows = rows[:limit]
    cut = int(holdout * len(rows))
    for name, part in (("holdout.csv", rows[:cut]), ("train.csv", rows[cut:])):
        with open(folder / name, "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header, *part])


def measure(table: Table, args: argparse.Namespace, folder: Path) -> dict[str, float]:
    def impugen(*words: str) -> str:
        command = [
            str(args.binary.resolve()),
            *words,
            "--quiet",
            f"--threads={args.threads}",
        ]
        return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout

    split(table.path, folder, args.holdout, args.rows)
    kinds = [f"--categorical={name}" for name in table.categorical]
    impugen("fit", "train.csv", "-o", "model.impugen", f"--effort={args.effort}", *kinds)
    runs: dict[str, list[float]] = {}
    for seed in range(args.seeds):
        for mode, flags in MODES.items():
            impugen(
                "generate",
                "--model=model.impugen",
                f"--seed={seed}",
                "-o",
                "out.csv",
                *flags,
            )
            against = ["--real=train.csv", "--holdout=holdout.csv"]
            result = json.loads(impugen("evaluate", "synthetic", "out.csv", "--json", *against, *kinds))
            for score in SCORES:
                runs.setdefault(f"{score} {mode}", []).append(result[score])
            for score in ("dpi_mia", "exact_copies"):
                runs.setdefault(f"{score} holdout", []).append(result["reference"][score])
    return {name: statistics.mean(values) for name, values in sorted(runs.items())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("tables", nargs="*", help="names (default: all)")
    parser.add_argument("--holdout", type=float, default=0.2, help="its share of the rows")
    parser.add_argument("--rows", type=int, help="use at most so many of a table's rows")
    parser.add_argument("--seeds", type=int, default=1, help="generated tables to average over")
    parser.add_argument("--effort", default="default")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    args = parser.parse_args()
    tables = [t for t in find_tables(args.folder) if not args.tables or t.name in args.tables]
    if not tables:
        parser.error("no such table in the folder")
    for table in tables:
        with tempfile.TemporaryDirectory() as folder:
            scores = measure(table, args, Path(folder))
        if table is tables[0]:
            print("| Table |", " | ".join(scores), "|\n|" + " --- |" * (len(scores) + 1))
        print(
            f"| {table.name} |",
            " | ".join(f"{x:.3f}" for x in scores.values()),
            "|",
            flush=True,
        )


if __name__ == "__main__":
    main()
