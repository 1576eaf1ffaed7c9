"""Run ImpuGen and its peers on the same tables and gaps, each on one thread, and report.

It fetches the tables that no setting was tuned on. TABLES is a folder of further CSV files, and a
datasets.json there may give each one's "file", "target" and "categorical" columns. Each result is a
line of --results. It is run again, and not reported until then, if its tool, table or scoring has changed.
One from another processor is run again too. Until then its scores are reported, and its time is in no ratio.
"""

import argparse
import pickle
import tempfile
from fnmatch import fnmatch
from functools import cache
from multiprocessing import Pool
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd
import report
import runs
import scores
import tools
from cases import Data
from runs import Run

FILL_SCORES = ["error", "mae", "rmse", "accuracy", "coverage"]
ROW_SCORES = ["detector", "shape", "nearer", "copies"]
COLUMNS = [*Run._fields, "key", "commit", "processor", "seconds", "capped", *FILL_SCORES, *ROW_SCORES]


def output_of(run: Run, key: str, data: Data, given: pd.DataFrame) -> tools.Output:
    """Outputs are kept, so that a change of scoring runs no tool again."""
    kept = tools.HOME / "outputs" / key
    if not kept.exists():
        with tempfile.TemporaryDirectory() as folder:
            if run.tool in tools.OURS:
                output = tools.run_ours(run.job, run.tool, data, given, 0, Path(folder))
            else:
                output = tools.run_peer(run.job, run.tool, data, given, 0, run.cap, Path(folder), {})
        kept.parent.mkdir(exist_ok=True)
        kept.with_suffix(".tmp").write_bytes(pickle.dumps(output))
        kept.with_suffix(".tmp").replace(kept)
    return cast(tools.Output, pickle.loads(kept.read_bytes()))


def measure(run: Run, key: str, info: dict[str, Any]) -> dict[str, Any]:
    data, given = runs.inputs(run, info)
    output, truth = output_of(run, key, data, given), data.numbers(data.truth)
    row: dict[str, Any] = {"seconds": output.seconds, "capped": output.capped}
    if run.job == "generate":
        return row | scores.fidelity(output.cells, truth, data.cut, data.is_category)
    if output.bounds is not None:
        row["coverage"] = scores.coverage(output.bounds[0], output.bounds[1], truth)
    fills = [cells for cells in (output.cells, output.untidied) if cells is not None]
    return row | scores.fill_scores(fills, truth, np.isnan(data.numbers(given)), data.is_category)


@cache
def scored_key(key: str) -> str:
    return runs.digest(key, runs.code("scores"))


def read_results(path: Path) -> pd.DataFrame:
    if not path.exists():
        return pd.DataFrame(columns=COLUMNS)
    return pd.read_csv(path, converters=dict.fromkeys(["gaps", "key", "commit"], str))


def add_result(path: Path, row: dict[str, Any]) -> None:
    rows = pd.DataFrame([*read_results(path).to_dict("records"), row], columns=COLUMNS)
    rows = rows.drop_duplicates(list(Run._fields), keep="last").sort_values(list(Run._fields))
    rows.to_csv(path.with_suffix(".tmp"), index=False, float_format="%.5g")
    path.with_suffix(".tmp").replace(path)


def attempt(work: tuple[Run, str, dict[str, Any]]) -> tuple[Run, dict[str, Any] | tools.NoResult]:
    try:
        return work[0], measure(*work)
    except tools.NoResult as why:
        return work[0], why


def run_missing(keys: dict[Run, str], tables: dict[str, dict[str, Any]], path: Path, jobs: int) -> None:
    results, commit, processor = read_results(path), runs.engine_commit(), runs.processor()
    done = set(results.key[results.processor == processor])
    missing = [(run, key, tables[run.table]) for run, key in keys.items() if scored_key(key) not in done]
    for run, _, _ in missing:  # here, or else two runs could install one environment at once
        tools.programs(tools.PEERS[run.job].get(run.tool, "runner"))
    with Pool(jobs) as pool:
        for number, (run, row) in enumerate(pool.imap_unordered(attempt, missing), 1):
            print(f"{number} of {len(missing)}:", *run, end=": ")
            if isinstance(row, tools.NoResult):
                print(row, flush=True)
                continue
            print(*(f"{name} {x:.4g}" for name, x in row.items() if x and pd.notna(x)), flush=True)
            origin = {"key": scored_key(keys[run]), "commit": commit if run.tool in tools.OURS else ""}
            add_result(path, run._asdict() | origin | {"processor": processor} | row)


def main() -> None:
    parser = argparse.ArgumentParser("bench/peers/run", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="TABLES", nargs="?")
    parser.add_argument("--tables", nargs="+", metavar="NAME", help="default: all")
    parser.add_argument("--tools", nargs="*", default=["*"], help="names, or patterns as 'impugen*'; none only reports")
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="the number of runs at a time")
    parser.add_argument("--results", type=Path, default=tools.HOME / "results.csv")
    parser.add_argument("--page", type=Path, help="a Markdown file whose marked parts, and plot, to rewrite")
    args = parser.parse_args()
    tables = runs.find_tables(args.folder)
    if unknown := sorted(set(args.tables or []) - set(tables)):
        parser.error(f"no table is named {unknown[0]}: there are {', '.join(tables)}")
    planned = runs.plan([name for name in tables if name not in runs.UNSEEN])
    names = sorted({run.tool for run in planned})
    if unknown := [pattern for pattern in args.tools if not any(fnmatch(name, pattern) for name in names)]:
        parser.error(f"no tool is named {unknown[0]}: there are {', '.join(names)}")
    chosen = [run for run in planned if run.table in (args.tables or tables)]
    keys = runs.keys(planned if args.page else chosen, tables)
    wanted = {run: keys[run] for run in chosen if any(fnmatch(run.tool, pattern) for pattern in args.tools)}
    run_missing(wanted, tables, args.results, args.jobs)
    results = read_results(args.results)
    current = results[results.key.isin([scored_key(key) for key in keys.values()])]
    report.write(current, args.page)
    print(f"{len(current)} of {len(keys)} results are up to date.")


if __name__ == "__main__":
    main()
