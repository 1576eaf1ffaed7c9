"""Measure the two papers' claims with the impugen command, and print Markdown tables.

TABLES is a folder of CSV files with a datasets.json that gives each table's "file",
"target" and "categorical" columns. Every fit has a fixed seed and step count, so a busy
machine changes no figure. Models and scores are kept under --cache, in a folder named for
the binary and the sizes, so a stopped run resumes.
"""

import argparse
import hashlib
import json
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from experiments import CLAIMS
from study import SMALL_NETWORKS, Row, Sizes, Study


def summary(runs: tuple[Any, ...]) -> str:
    """One cell over the seeds: a name, a pair, or a mean and its standard deviation."""
    match runs[0]:
        case None:
            return ""
        case str(name):
            return name
        case tuple():
            return " / ".join(filter(None, map(summary, zip(*runs, strict=True))))
    return f"{mean(runs):.3f}" + (f" ± {stdev(runs):.3f}" if len(runs) > 1 else "")


def over_seeds(runs: list[list[Row]]) -> list[Row]:
    return [{key: summary(tuple(row[key] for row in rows)) for key in rows[0]} for rows in zip(*runs, strict=True)]


def markdown(rows: list[Row]) -> str:
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(list(row.values()) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("folder", type=Path, metavar="TABLES")
    parser.add_argument("--tables", nargs="+", default=["housing", "magic"], metavar="NAME")
    parser.add_argument("--cache", type=Path, required=True)
    for name, default in {"seeds": 3, **vars(Sizes())}.items():
        flag = "--" + name.replace("_", "-")
        parser.add_argument(flag, type=int, default=default, help=f"default {default}")
    args = parser.parse_args()
    args.catalogue = json.loads((args.folder / "datasets.json").read_text())
    if unknown := sorted(set(args.tables) - set(args.catalogue)):
        parser.error(f"no table {', '.join(unknown)}; choose from {', '.join(args.catalogue)}")
    return args


def main() -> None:
    args = arguments()
    sizes = Sizes(**{name: getattr(args, name) for name in vars(Sizes())})
    binary = args.binary.resolve()
    digest = hashlib.sha256(binary.read_bytes() + repr((sizes, SMALL_NETWORKS)).encode())
    cache = args.cache / digest.hexdigest()[:12]

    def study(name: str, seed: int) -> Study:
        info = {**args.catalogue[name], "file": args.folder / args.catalogue[name]["file"]}
        return Study(binary, info, cache / f"{name}-{seed}", sizes, seed)

    for claim, repeated in CLAIMS.items():
        rows = []
        for name in args.tables:
            runs = [list(claim(study(name, seed))) for seed in range(args.seeds if repeated else 1)]
            rows += [{"table": name, **row} for row in over_seeds(runs)]
        print(f"### {claim.__doc__}\n\n{markdown(rows)}\n", flush=True)


if __name__ == "__main__":
    main()
