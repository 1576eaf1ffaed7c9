"""Turns results into Markdown tables and a plot. Several seeds of one tool count as their mean."""

import re
from collections.abc import Callable
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

CASE = ["suite", "table", "mechanism", "rate", "rows", "split"]
DEFAULT = "impugen"
FILL_SCORES = [f"{score}_{part}" for score in ("mae", "rmse", "accuracy") for part in ("in", "out")]


def by_tool(results: pd.DataFrame, score: str) -> pd.DataFrame:
    """A row for each case that ImpuGen has run, and a column for each tool."""
    table = results.pivot_table(score, CASE, "tool", "mean")
    return table.dropna(subset=DEFAULT) if DEFAULT in table else table[:0].assign(**{DEFAULT: 0.0})


def peers(table: pd.DataFrame) -> pd.DataFrame:
    return table.loc[:, ~table.columns.str.startswith(DEFAULT)]


def against_best(results: pd.DataFrame) -> pd.DataFrame:
    """For each case and score: ImpuGen's error over the best peer's, or its accuracy less the best peer's."""
    columns = {}
    for score in FILL_SCORES:
        table = by_tool(results, score)
        ours, theirs = table[DEFAULT], peers(table)
        columns[score.replace("_", " ")] = (
            ours - theirs.max(axis=1) if "accuracy" in score else ours / theirs.min(axis=1)
        )
    return pd.DataFrame(columns)


def with_mean(table: pd.DataFrame) -> pd.DataFrame:
    table = table.groupby("table").mean()
    return pd.concat([table, table.mean().to_frame("**mean**").T]).rename_axis("table")


def fills(results: pd.DataFrame) -> pd.DataFrame:
    results = results[results.suite == "impute"]
    return with_mean(against_best(results))


def errors(results: pd.DataFrame) -> pd.DataFrame:
    return with_mean(by_tool(results[results.suite == "impute"], "mae_out"))


def harder(results: pd.DataFrame) -> pd.DataFrame:
    ratios = against_best(results[results.suite.isin(["gaps", "few"])]).reset_index()
    gaps = ratios.mechanism.str.upper() + ratios.rate.map(" {:.0%}".format)
    return ratios.groupby(gaps.mask(ratios.rows > 0, ratios.rows.map("{:,} rows".format)).rename("case"))[
        [score.replace("_", " ") for score in FILL_SCORES]
    ].mean()


def detectors(results: pd.DataFrame) -> pd.DataFrame:
    return with_mean(by_tool(results, "detector"))


def rows(results: pd.DataFrame) -> pd.DataFrame:
    ours = results[(results.tool == DEFAULT) & (results.suite == "generate")]
    ours = ours.assign(**{"shape over a resample's": ours["shape"] / ours.resampled_shape})
    spread = ours.groupby("table").detector.transform(lambda seeds: seeds.max() - seeds.min())
    columns = ["table", "detector", "range of seeds", "shape", "shape over a resample's", "nearer", "copies", "seconds"]
    return with_mean(ours.assign(**{"range of seeds": spread})[columns])


def time_to_match(results: pd.DataFrame) -> pd.DataFrame:
    """The time of ImpuGen's quickest run that is as good as the best peer, over that peer's time."""
    columns = {}
    for suite, score in (("impute", "mae_out"), ("generate", "detector")):
        part = results[results.suite == suite]
        scores = by_tool(part, score)
        seconds, ratios = by_tool(part, "seconds").reindex_like(scores), {}
        for case, row in peers(scores).dropna(how="all").iterrows():
            as_good = (scores.loc[[case]] <= row.min()) & scores.columns.str.startswith(DEFAULT)
            ratios[case] = seconds.loc[[case]][as_good].min(axis=1).item() / seconds.loc[[case]][row.idxmin()].item()
        columns[suite] = pd.Series(ratios, scores.index, float).groupby("table").mean()
    return pd.DataFrame(columns)


def standing(results: pd.DataFrame, suite: str, score: str) -> pd.DataFrame:
    part = results[results.suite == suite]
    scores, seconds = by_tool(part, score), by_tool(part, "seconds")
    relative = scores.div(scores[DEFAULT], axis=0) if suite == "impute" else scores
    ranked = scores[[DEFAULT, *peers(scores)]]
    runs = part.drop_duplicates([*CASE, "tool"])
    table = {
        "score": relative.mean(),
        "mean rank": ranked.rank(axis=1).mean(),
        "seconds": seconds.mean(),
        "results": scores.count(),
        "capped": (runs.note == "capped").groupby(runs.tool).sum(),
        "no result": runs.seconds.isna().groupby(runs.tool).sum(),
    }
    return pd.DataFrame(table).sort_values("score").rename_axis("tool")


TABLES: dict[str, Callable[[pd.DataFrame], pd.DataFrame]] = {
    "fills": fills,
    "errors": errors,
    "imputers": lambda results: standing(results, "impute", "mae_out"),
    "coverage": lambda results: with_mean(by_tool(results[results.suite == "impute"], "coverage")[[DEFAULT]]).T,
    "harder": harder,
    "rows": rows,
    "detectors": detectors,
    "generators": lambda results: standing(results, "generate", "detector"),
    "time": time_to_match,
}
PLACES = {"seconds": 0, "results": 0, "capped": 0, "no result": 0, "mean rank": 1, "shape": 2, "copies": 4}


def cell(x: str | float, places: int) -> str:
    if isinstance(x, str):
        return x
    return "" if pd.isna(x) else f"{x:.{places}f}"


def markdown(table: pd.DataFrame, places: dict[str, int]) -> str:
    lines: list[list[object]] = [[table.index.name or "", *table.columns], ["---"] * (1 + table.shape[1])]
    for name, row in table.iterrows():
        lines.append([name, *(cell(x, places.get(str(key), 3)) for key, x in row.items())])
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def plot(results: pd.DataFrame, path: Path) -> None:
    figure = Figure((10, 4), layout="constrained")
    panels = (
        ("impute", "mae_out", "Filling: error over ImpuGen's"),
        ("generate", "detector", "Generating: detector AUC"),
    )
    for place, (suite, score, title) in enumerate(panels, 1):
        axes, points = figure.add_subplot(1, 2, place), standing(results, suite, score).dropna(subset="score")
        ours = points[points.index.str.startswith(DEFAULT)].sort_values("seconds")
        axes.plot(points.seconds, points.score, "o", color="grey")
        axes.plot(ours.seconds, ours.score, "o-")
        for name, point in points.iterrows():
            at = (point.seconds, point.score)
            axes.annotate(str(name), at, (0, 5), textcoords="offset points", fontsize=7, ha="center")
        axes.set(
            title=f"{title} (lower is better)", xlabel="CPU seconds a table", xscale="log", xmargin=0.15, ymargin=0.1
        )
        if suite == "impute":
            axes.set_yscale("log")
            axes.yaxis.set_major_formatter("{x:g}")
            axes.yaxis.set_minor_formatter("{x:g}")
    figure.savefig(path, dpi=110)


def publish(tables: dict[str, str], page: Path | None) -> None:
    """Print the tables, and put each between <!-- NAME --> and <!-- end --> in the page."""
    print(*(f"### {name}\n\n{table}" for name, table in tables.items()), sep="\n")
    if page is not None:
        marked = r"(<!-- (\w+) -->\n).*?(<!-- end -->)"
        page.write_text(re.sub(marked, lambda m: m[1] + tables[m[2]] + m[3], page.read_text(), flags=re.DOTALL))


def write(results: pd.DataFrame, page: Path | None) -> None:
    publish({name: markdown(make(results), PLACES) for name, make in TABLES.items()}, page)
    if page is not None:
        plot(results, page.with_suffix(".png"))
