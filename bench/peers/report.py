"""Turns results into Markdown tables and verdicts. What needs a result that is not there stays blank."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
from plot import plot
from runs import HARDER_GAPS, LADDER, UNSEEN, USUAL_GAPS
from tools import OURS

DEFAULT, FAST, MEAN = "impugen", "impugen_fast", "impugen_mean"
# A smaller difference is a tie: of a ratio of errors, of accuracy in points, of a ratio of times, and of a share.
TIES = {"error": 0.01, "accuracy": 0.5, "time": 0.2, "detector": 0.02, "nearer": 0.03}
PLACES = {"seconds": 1, "its seconds": 1, "accuracy": 1, "shape": 1, "fast: time": 2, "time to match": 2}


def by_tool(results: pd.DataFrame, score: str) -> pd.DataFrame:
    """A row for each table, and a column for each tool, with all of ImpuGen's."""
    table = results.pivot(index="table", columns="tool", values=score).astype(float)
    order = [name for name in dict.fromkeys([*UNSEEN, *table.index]) if name in table.index]
    return table.reindex(index=order, columns=list(dict.fromkeys([*OURS, *table])))


def peers(table: pd.DataFrame) -> pd.DataFrame:
    return table.drop(columns=list(OURS))


def of_best_peer(results: pd.DataFrame, ranked_by: str, score: str) -> "pd.Series[float]":
    """The score of each table's best peer."""
    ranks = peers(by_tool(results, ranked_by)).rank(axis=1, method="first")
    return peers(by_tool(results, score)).where(ranks == 1).max(axis=1)


def against_best(fills: pd.DataFrame) -> pd.DataFrame:
    """ImpuGen's errors over the best peer's on each table and score, and its accuracy less the best, in points."""
    mae, rmse, accuracy = (by_tool(fills, score) for score in ("mae", "rmse", "accuracy"))
    return pd.DataFrame(
        {
            "MAE": mae[DEFAULT] / peers(mae).min(axis=1),
            "RMSE": rmse[DEFAULT] / peers(rmse).min(axis=1),
            "RMSE of means": rmse[MEAN] / peers(rmse).min(axis=1),
            "accuracy": 100 * (accuracy[DEFAULT] - peers(accuracy).max(axis=1)),
            "coverage": by_tool(fills, "coverage")[MEAN],
            "seconds": by_tool(fills, "seconds")[DEFAULT],
        }
    )


def time_to_match(results: pd.DataFrame, score: str) -> "pd.Series[float]":
    """The time of ImpuGen's quickest run that is as good as the best peer, over that peer's. Infinite if none is."""
    scores, seconds = by_tool(results, score), by_tool(results, "seconds")
    as_good = scores[LADDER].le(peers(scores).min(axis=1), axis=0)
    quickest = seconds[LADDER].where(as_good, np.inf).min(axis=1).where(scores[DEFAULT].notna())
    return quickest / of_best_peer(results, score, "comparable_seconds")


def race(fills: pd.DataFrame) -> pd.DataFrame:
    errors, theirs = by_tool(fills, "error"), of_best_peer(fills, "error", "comparable_seconds")
    return pd.DataFrame(
        {
            "best imputer": peers(errors).dropna(how="all").idxmin(axis=1),
            "its seconds": theirs,
            "fast: error": errors[FAST] / peers(errors).min(axis=1),
            "fast: time": by_tool(fills, "seconds")[FAST] / theirs,
            "time to match": time_to_match(fills, "error"),
        },
        errors.index,
    )


def standing(results: pd.DataFrame, score: str, means: list[str]) -> pd.DataFrame:
    """Each tool's score on each table, with a star if it was capped, and its means of other scores.

    A dagger marks a time from another processor than ImpuGen's.
    """
    scores = by_tool(results, score).T.drop(MEAN).dropna(how="all")
    stars = by_tool(results, "capped").T.map(lambda capped: "\\*" if capped == 1 else "")
    table = scores.map(lambda x: cell(x, 3)) + stars.reindex_like(scores)
    table = table.assign(**{name: by_tool(results, name).mean() for name in means})
    daggers = by_tool(results, "elsewhere").max().map(lambda elsewhere: "†" if elsewhere == 1 else "")
    table["seconds"] = table.seconds.map(lambda x: cell(x, 1)) + daggers
    return table.loc[scores.rank(pct=True).mean(axis=1).sort_values().index]


def with_mean(table: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([table, table.mean().to_frame("**mean**").T]).rename_axis("table")


def verdict(excess: "pd.Series[float]", tie: float) -> str:
    """Counts the tables by how much worse ImpuGen is than its rival, and names those that it loses."""
    if excess.isna().all():
        return "Not run"
    lost = excess.index[excess > tie]
    named = f": {', '.join(lost)}" if len(lost) else ""
    return f"Wins {(excess < -tie).sum()}, ties {(excess.abs() <= tie).sum()}, loses {len(lost)}{named}"


def verdicts(fills: pd.DataFrame, rows: pd.DataFrame) -> dict[str, str]:
    ratios = against_best(fills)
    found = {
        "mae": verdict(ratios["MAE"] - 1, TIES["error"]),
        "rmse": verdict(ratios["RMSE of means"] - 1, TIES["error"]),
        "accuracy": verdict(-ratios["accuracy"], TIES["accuracy"]),
        "fill_time": verdict(time_to_match(fills, "error") - 1, TIES["time"]),
        "row_time": verdict(time_to_match(rows, "detector") - 1, TIES["time"]),
    }
    for score in ("detector", "nearer"):
        found[score] = verdict(by_tool(rows, score)[DEFAULT] - of_best_peer(rows, "detector", score), TIES[score])
    return found


def cell(x: str | float, places: int) -> str:
    if isinstance(x, str):
        return x
    if x == np.inf:
        return "never"
    return "" if pd.isna(x) else f"{x:.{places}f}"


def markdown(table: pd.DataFrame, places: dict[str, int]) -> str:
    lines: list[list[object]] = [[table.index.name or "", *table.columns], ["---"] * (1 + table.shape[1])]
    for name, row in table.iterrows():
        lines.append([name, *(cell(x, places.get(str(key), 3)) for key, x in row.items())])
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def publish(parts: dict[str, str], page: Path | None) -> None:
    """Print the parts, and put each between <!-- NAME --> and <!-- end --> in the page."""
    print(*(f"### {name}\n\n{part}" for name, part in parts.items()), sep="\n")
    if page is not None:
        marked = r"(<!-- (\w+) -->\n?).*?(<!-- end -->)"
        page.write_text(re.sub(marked, lambda m: m[1] + parts[m[2]] + m[3], page.read_text(), flags=re.DOTALL))


def write(results: pd.DataFrame, page: Path | None) -> None:
    ours = results.processor[results.tool.isin(list(OURS))]
    elsewhere = ~results.processor.isin(ours.mode()[:1] if len(ours) else results.processor)
    results = results.assign(elsewhere=elsewhere, comparable_seconds=results.seconds.mask(elsewhere))
    usual, unseen = results.gaps == USUAL_GAPS, results.table.isin(UNSEEN)
    fills, rows = results[usual & unseen], results[results.job == "generate"]
    harder = pd.DataFrame({gaps: against_best(results[results.gaps == gaps]).mean() for gaps in HARDER_GAPS})
    brief = ["MAE", "RMSE", "accuracy", "seconds"]
    tables = {
        "fills": with_mean(against_best(fills)),
        "imputers": standing(fills, "error", ["seconds"]),
        "harder": harder.T[brief].rename_axis("gaps"),
        "tuned": with_mean(against_best(results[usual & ~unseen])[brief]),
        "race": race(results[usual]),
        "generators": standing(rows, "detector", ["shape", "nearer", "copies", "seconds"]),
    }
    commits = " and ".join(sorted(set(results.commit) - {""}))
    engine = f"ImpuGen's results are from commit {commits}." if commits else "ImpuGen has not been run."
    parts = {name: markdown(table, PLACES) for name, table in tables.items()}
    publish(parts | verdicts(fills, rows) | {"engine": engine}, page)
    if page is not None:
        errors = by_tool(fills, "error").drop(columns=MEAN)
        panels = {
            "Filling: error over LightGBM's": (errors.div(errors.lightgbm, axis=0), by_tool(fills, "seconds")),
            "Generating: detector's AUC": (by_tool(rows, "detector"), by_tool(rows, "seconds")),
        }
        plot(panels, set(results.tool[elsewhere & unseen]), page.with_suffix(".png"))
