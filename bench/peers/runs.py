"""The plan of the benchmark: which tool runs on which table, and the key that says whether a result still holds."""

import ast
import hashlib
import platform
import re
import subprocess
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import masks
import pandas as pd
import tools
from cases import Data, catalogue, complete_rows

# The tables of tables.R. No setting may be tuned on them, because the README's figures come from them.
UNSEEN = ["wage", "cps", "insurance", "income", "lending", "satellite"]
NARROW = UNSEEN[:3]
USUAL_GAPS = "MCAR 30%"
HARDER_GAPS = ["MAR 30%", "MNAR 30%", "MCAR 70%"]

TREES = ["lightgbm", "lightgbm_squared", "extra_trees"]
QUICK_IMPUTERS = [*TREES, "iterative", "r_mice"]
SLOW_IMPUTERS = ["r_missforest", "miceforest", "hyperimpute"]
GENERATORS = ["cart", "copula", "mostlyai", "arf", "tvae", "ctgan"]
LADDER = ["impugen", "impugen_fast", "impugen_300_steps", "impugen_100_steps"]

# The CPU seconds after which a peer starts no more work.
CAPS = {"r_mice": 20, "miceforest": 30, "hyperimpute": 30, "ctgan": 30, "tvae": 30}
NO_CAP = 1e8


class Run(NamedTuple):
    job: str  # impute or generate
    table: str
    gaps: str
    tool: str

    @property
    def cap(self) -> float:
        return CAPS.get(self.tool, NO_CAP)


def plan(tuned: list[str]) -> list[Run]:
    """Every run, with those that the README rests on first."""
    parts = [
        (["impute"], UNSEEN, [USUAL_GAPS], [*LADDER, "impugen_mean", *QUICK_IMPUTERS, *SLOW_IMPUTERS]),
        (["generate"], UNSEEN, [""], [*LADDER[:3], *GENERATORS]),
        (["generate"], NARROW, [""], ["forest_diffusion"]),
        (["impute"], tuned, [USUAL_GAPS], [*LADDER, *QUICK_IMPUTERS]),
        (["impute"], NARROW, HARDER_GAPS, ["impugen", *TREES]),
    ]
    return [Run(*run) for part in parts for run in product(*part)]


def find_tables(tuned: Path | None) -> dict[str, dict[str, Any]]:
    """Fetch the unseen tables, and list them with those of a folder. Each gets its ``path``."""
    fetched = tools.HOME / "tables"
    fetched.mkdir(exist_ok=True)
    subprocess.run([tools.programs("r") / "Rscript", tools.HERE / "tables.R", fetched], check=True)
    folders = [tuned, fetched] if tuned else [fetched]
    return {name: info | {"path": at / info["file"]} for at in folders for name, info in catalogue(at).items()}


def inputs(run: Run, info: dict[str, Any]) -> tuple[Data, pd.DataFrame]:
    """The truth, and the table that the tool is given: all rows with gaps, or two thirds of them whole."""
    rows = complete_rows(info["path"], 0)
    if run.job == "generate":
        cut = len(rows) * 2 // 3
        data = Data(rows[:cut], rows[cut:], info["categorical"])
        return data, data.truth[:cut]
    rows = rows.drop(columns=info.get("target", []))
    data = Data(rows, rows[:0], info["categorical"])
    mechanism, percent = run.gaps.lower().rstrip("%").split()
    return data, data.truth.mask(masks.hidden_cells(data.numbers(data.truth), mechanism, int(percent) / 100), "")


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def code(module: str, function: str | None = None) -> str:
    """A module's code without its comments, or only that of a function and of those that it calls there."""
    tree = ast.parse((tools.HERE / f"{module}.py").read_text())
    if function is None:
        return ast.unparse(tree)
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    named = {node.id for node in ast.walk(functions[function]) if isinstance(node, ast.Name)}
    return "\n".join(ast.unparse(functions[name]) for name in sorted(functions.keys() & {function, *named}))


@cache
def tool_key(job: str, tool: str) -> str:
    """ImpuGen's key is that of its binary, which only its code decides. A peer's does not depend on ImpuGen."""
    if tool in tools.OURS:
        engine = hashlib.sha256(tools.BINARY.read_bytes()).hexdigest()
        return digest(engine, tools.OURS[tool], code("tools", "run_ours"))
    environment = tools.PEERS[job][tool]
    files = [f"envs/{environment}.txt", *(["imputers.R"] if environment == "r" else [])]
    shared = (code("task"), code("worker"), code("tools", "tidied"))
    return digest(code(tools.MODULES[job], tool), shared, [(tools.HERE / name).read_text() for name in files])


def keys(runs: list[Run], tables: dict[str, dict[str, Any]]) -> dict[Run, str]:
    """A digest of all that decides each run's output."""
    cases: dict[tuple[str, ...], str] = {}
    for run in runs:
        if run[:3] not in cases:
            data, given = inputs(run, tables[run.table])
            cases[run[:3]] = digest(data.truth.to_csv(), given.to_csv(), list(data.levels))
    return {run: digest(cases[run[:3]], tool_key(run.job, run.tool), run.cap) for run in runs}


def engine_commit() -> str:
    """The last commit that could have changed the binary, with a plus if there are changes since."""

    def git(*words: str) -> str:
        sources = [".", ":!docs", ":!bench", ":!python", ":!*.md"]
        return subprocess.check_output(["git", *words, "--", *sources], cwd=tools.HERE.parents[1], text=True).strip()

    return git("log", "-1", "--format=%h") + ("+" if git("status", "--porcelain") else "")


def processor() -> str:
    """A cloud's name for a processor may leave out its generation, which the family gives."""
    facts = dict(re.findall(r"(?m)^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text()))
    return f"{facts.get('model name', platform.machine())}, family {facts.get('cpu family', 'unknown')}"
