"""Run the two papers' experiments, each with its paper's own method, and test their claims.

TABLES is a folder of CSV files, with a datasets.json that gives each table's "file", "target",
"categorical" columns and any "test_file". All work is fixed by seeds and steps, so a busy machine
changes no score. Each result is a line of --results. Stop the run when you like: it goes on from
there, and repeats a job only if its binary, its table, its recipe or this code has changed.
"""

import argparse
import hashlib
import subprocess
import tempfile
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from typing import Any

import pandas as pd
import tools
import verdicts
from cases import catalogue
from measure import Generation, Imputation
from plan import SCALES, VARIANTS, Fit, Job, Recipe, Scale, experiments

HERE = Path(__file__).resolve().parent
SOURCES = [HERE / "measure.py", *sorted(tools.HERE.glob("*.py")), *sorted(tools.HERE.glob("envs/*.txt"))]
OVERRIDES = {
    "rows": "the most rows to train on, and to test on",
    "steps": "of every network's training",
    "seeds": "of every experiment",
    "draws": "the most to compare with zero-start",
}


def digest(*paths: Path) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


class Results:
    """The lines of the results file, by their scale and job."""

    IDENTITY = ("scale", "task", "table", "seed", "method", "gaps", "use")

    def __init__(self, path: Path) -> None:
        self.path = path
        self.rows: dict[tuple[Any, ...], dict[Any, Any]] = {}
        if path.exists():
            saved = pd.read_csv(path, converters=dict.fromkeys(["gaps", "key", "commit"], str))
            self.rows = {self.identity(row): row for row in saved.to_dict("records")}

    def identity(self, row: dict[Any, Any]) -> tuple[Any, ...]:
        return tuple(row[name] for name in self.IDENTITY)

    def has(self, row: dict[str, Any]) -> bool:
        return bool(self.rows.get(self.identity(row), {}).get("key") == row["key"])

    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(list(self.rows.values()))

    def add(self, row: dict[str, Any]) -> None:
        self.rows[self.identity(row)] = row
        draft = self.path.with_suffix(".tmp")
        self.frame().to_csv(draft, index=False, float_format="%.5g")
        draft.replace(self.path)


Row = dict[str, Any]


def measure(scale: Scale, folder: Path, work: tuple[Fit, list[Row]]) -> list[Row]:
    """Make a fit, and add the scores to each row that names a use of it."""
    fit, rows = work
    print(*asdict(fit).values(), flush=True)
    with tempfile.TemporaryDirectory() as own:
        kind = Imputation if fit.task == "impute" else Generation
        trial = kind(fit, scale, folder, catalogue(folder)[fit.table], Path(own))
        try:
            return [row | trial.score(row["use"]) for row in rows]
        except tools.NoResult as why:
            print(f"{fit.method}: {why}", flush=True)
            return []


def find_missing(jobs: list[Job], name: str, scale: Scale, folder: Path, results: Results) -> dict[Fit, list[Row]]:
    tables, code = catalogue(folder), digest(tools.BINARY, *SOURCES)
    described = subprocess.run(["git", "describe", "--always", "--dirty"], cwd=HERE, capture_output=True, text=True)
    sizes = (scale.rows, scale.filled_rows, scale.drawn_rows, scale.draws)
    missing: dict[Fit, list[Row]] = {}
    for fit, use in dict.fromkeys(jobs):
        info = tables[fit.table]
        data = digest(*(folder / info[key] for key in ("file", "test_file") if info.get(key)))
        inputs = (code, data, info, sizes, scale.recipes.get(fit.family), VARIANTS.get(fit.method))
        key = hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]
        row = {"scale": name, **asdict(fit), "use": use, "key": key, "commit": described.stdout.strip()}
        if not results.has(row):
            missing.setdefault(fit, []).append(row)
    return missing


def run_missing(missing: dict[Fit, list[Row]], scale: Scale, folder: Path, jobs: int, results: Results) -> None:
    peers = tools.PEERS["impute"] | tools.PEERS["generate"]
    for environment in {peers.get(fit.method, "runner") for fit in missing}:  # or two fits could both install it
        with suppress(tools.NoResult):  # which its fits then report
            tools.programs(environment)
    with Pool(jobs) as pool:
        for number, rows in enumerate(pool.imap_unordered(partial(measure, scale, folder), missing.items()), 1):
            for row in rows:
                results.add(row)
            print(f"{number} of {len(missing)} fits are done", flush=True)


def overridden(scale: Scale, given: dict[str, int]) -> Scale:
    if "steps" in given:
        recipes = {"cellwise": Recipe()} | scale.recipes
        scale = replace(scale, recipes={name: replace(r, steps=given["steps"]) for name, r in recipes.items()})
    if "seeds" in given:
        scale = replace(scale, seeds=given["seeds"], ablation_seeds=given["seeds"])
    return replace(scale, rows=given.get("rows", scale.rows), draws=given.get("draws", scale.draws))


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> None:
    titles = list(experiments(SCALES["small"], []))
    families = dict.fromkeys(name for scale in SCALES.values() for name in [*scale.recipes, *scale.imputers])
    parser = argparse.ArgumentParser("bench/claims/run", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="TABLES")
    parser.add_argument("--scale", choices=SCALES, default="small")
    parser.add_argument("--tables", nargs="+", metavar="NAME", help="default: all")
    parser.add_argument("--experiments", nargs="*", choices=titles, default=titles, help="none only reports")
    parser.add_argument("--methods", nargs="+", choices=families, default=families, help="each with its variants")
    for name, meaning in OVERRIDES.items():
        parser.add_argument(f"--{name}", type=positive, metavar="N", help=meaning)
    parser.add_argument("--jobs", type=positive, default=1, metavar="N", help="fits at a time")
    parser.add_argument("--results", type=Path, default=tools.HOME / "claims.csv")
    parser.add_argument("--page", type=Path, help="a Markdown file whose marked tables to rewrite")
    args = parser.parse_args()

    known = [name for name, info in catalogue(args.folder).items() if "target" in info]
    tables = args.tables or known
    if not tables or not set(tables) <= set(known):
        parser.error(f"the tables with a target in {args.folder / 'datasets.json'} are: {', '.join(known) or 'none'}")
    given = {name: getattr(args, name) for name in OVERRIDES if getattr(args, name)}
    scale = overridden(SCALES[args.scale], given)
    name = " ".join([args.scale, *(f"{key}={value}" for key, value in given.items() if key != "seeds")])
    planned = experiments(scale, tables)
    jobs = [job for title in args.experiments for job in planned[title] if job[0].family in args.methods]
    results = Results(args.results)
    missing = find_missing(jobs, name, scale, args.folder, results)
    run_missing(missing, scale, args.folder, args.jobs, results)
    if not any(row["scale"] == name for row in results.rows.values()):
        parser.exit(1, f"{args.results} has no result at this scale\n")
    verdicts.write(results.frame().query("scale == @name"), scale, args.page)


if __name__ == "__main__":
    main()
