"""Run ImpuGen and its peers on the same splits and masks, each on one thread, and report.

TABLES is a folder of CSV files. A datasets.json there may give each table's "file", "target"
and "categorical" columns. Each result is a line of --results, and is not run again.
"""

import argparse
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import report
import scores
import tools
from cases import Case, Data, case_data, catalogue, usual_cases

KEY = ["job", "table", "mechanism", "rate", "rows", "split", "tool", "seed"]
SCORES = [f"{score}_{part}" for score in ("mae", "rmse", "accuracy") for part in ("in", "out")]
FIDELITY = ["detector", "shape", "resampled_shape", "nearer", "copies"]
COLUMNS = [*KEY, "suite", "seconds", "note", *SCORES, *FIDELITY, "coverage"]


def measure(case: Case, data: Data, tool: str, seed: int, cap: float) -> dict[str, Any]:
    given, truth = data.truth[: data.cut], data.numbers(data.truth)
    if case.job == "impute":
        given = data.masked(case.mechanism, case.rate, case.split, tools.BINARY)
    with tempfile.TemporaryDirectory() as folder:
        try:
            if tool in tools.OURS:
                output = tools.run_ours(case.job, tool, data, given, seed, Path(folder))
            else:
                output = tools.run_peer(case.job, tool, data, given, seed, cap, Path(folder), {})
        except tools.NoResult as why:
            return {"note": str(why)}
    cost = {"seconds": output.seconds, "note": "capped" if output.capped else ""}
    if case.job == "generate":
        return cost | scores.fidelity(output.cells, truth, data.cut, data.is_category)
    against = (truth, np.isnan(data.numbers(given)), data.cut, data.is_category)
    errors = scores.fill_errors(output.cells, *against)
    if output.means is not None:
        errors |= {key: x for key, x in scores.fill_errors(output.means, *against).items() if key.startswith("rmse")}
        errors["coverage"] = scores.coverage(output.bounds[0], output.bounds[1], truth, data.cut)
    return cost | errors


def run_missing(args: argparse.Namespace, cases: list[Case], tables: dict[str, dict[str, Any]]) -> None:
    if not args.results.exists():
        pd.DataFrame(columns=COLUMNS).to_csv(args.results, index=False)
    done = set(pd.read_csv(args.results)[KEY].itertuples(index=False, name=None))
    for case in cases:
        data = case_data(case, args.folder, tables[case.table])
        for tool in args.tools or ["impugen", "impugen_fast", "impugen_200_steps", *tools.PEERS[case.job]]:
            if tool not in tools.OURS and tool not in tools.PEERS[case.job]:
                continue
            for seed in range(case.split, case.split + (args.seeds if tool == "impugen" else 1)):
                key = asdict(case) | {"tool": tool, "seed": seed}
                if tuple(key.values()) not in done:
                    row = key | {"suite": case.suite} | measure(case, data, tool, seed, args.cap)
                    line = pd.DataFrame([row], columns=COLUMNS).to_csv(header=False, index=False, float_format="%.5g")
                    print(line, end="", flush=True)
                    with args.results.open("a") as results:
                        results.write(line)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="TABLES")
    parser.add_argument("--tables", nargs="+", metavar="NAME", help="default: all")
    parser.add_argument("--harder", nargs="+", metavar="NAME", help="the tables of the gaps suite; default: three")
    parser.add_argument("--suites", nargs="*", default=["impute", "generate", "few", "gaps"], help="none only reports")
    parser.add_argument("--tools", nargs="+", choices=[*tools.OURS, *tools.PEERS["impute"], *tools.PEERS["generate"]])
    parser.add_argument("--seeds", type=int, default=1, help="of ImpuGen's default fit")
    parser.add_argument("--cap", type=float, default=60, help="CPU seconds after which a peer starts no more work")
    parser.add_argument("--results", type=Path, default=tools.HOME / "results.csv")
    parser.add_argument("--page", type=Path, help="a Markdown file whose marked tables, and plot, to rewrite")
    args = parser.parse_args()
    tables = catalogue(args.folder)
    names = args.tables or list(tables)
    if unknown := sorted({*names, *(args.harder or [])} - set(tables)) or not names:
        parser.error(f"no such table in {args.folder}: {unknown}")
    cases = usual_cases(names, args.harder or names[:3])
    run_missing(args, [case for case in cases if case.suite in args.suites], tables)
    report.write(pd.read_csv(args.results), args.page)


if __name__ == "__main__":
    main()
