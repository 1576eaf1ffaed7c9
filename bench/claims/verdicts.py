"""Turns results into a verdict on each claim, and into tables of scores."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from measure import FIDELITY, PRIVACY
from plan import DEFAULT, METHODS, USUAL_GAPS, Scale
from report import markdown, publish
from scipy import stats

CASE = ["table", "seed", "gaps"]
FILLS = [f"{score}_{part}" for score in ("mae", "rmse", "accuracy") for part in ("in", "out")]
LOWER_IS_BETTER = ("mae", "rmse", "detector")
# The ImpuGen paper leaves these out of its ablation of DMR.
WITHOUT_DMR = ["housing", "magic"]


@dataclass(frozen=True)
class Claim:
    """That a score rises (+1), or falls (−1), from the best of some baselines. A sign of 0 claims neither."""

    text: str
    published: str
    sign: int
    score: str
    ours: str  # queries of the results
    baselines: str
    baseline_score: str = ""  # if it is another

    def published_change(self) -> float | None:
        """In percent, if the paper gives a figure. Of a range, it is the first end."""
        figure = re.match(r"[+-][\d.]+", self.published.replace("−", "-"))
        return float(figure[0]) if figure else None

    def changes(self, results: pd.DataFrame) -> "pd.Series[float]":
        """In percent, for each case that both sides have."""
        theirs = self.baseline_score or self.score
        if not {self.score, theirs} <= set(results):
            return pd.Series(dtype=float)
        baselines = results.query(self.baselines).groupby(CASE)[theirs]
        best = baselines.min() if self.score.startswith(LOWER_IS_BETTER) else baselines.max()
        return (100 * (results.query(self.ours).groupby(CASE)[self.score].mean() / best - 1)).dropna()


def runs(task: str, methods: str | list[str], use: str = DEFAULT, where: str = "") -> str:
    names = [methods] if isinstance(methods, str) else methods
    if task == "impute":
        where = where or f"gaps == {USUAL_GAPS!r}"
    return f"task == {task!r} and method in {names} and use == {use!r}" + (where and f" and {where}")


def impugen_claims(scale: Scale) -> list[Claim]:
    fills, peers = runs("impute", "impugen"), runs("impute", scale.imputers)
    harder = [runs("impute", side, where=f"gaps != {USUAL_GAPS!r}") for side in ("impugen", scale.imputers)]
    draws, unlabelled = runs("impute", "impugen", "draws"), runs("impute", "impugen-unlabelled")
    single = runs("generate", "impugen", "edm")
    dmr, dmr_elsewhere = (runs("generate", "impugen", where=f"table {x} {WITHOUT_DMR}") for x in ("not in", "in"))
    literal = runs("impute", "impugen-literal")
    return [
        Claim("MAE against the best other imputer, in sample", "−6.7%", -1, "mae_in", fills, peers),
        Claim("The same out of sample", "−6.7%", -1, "mae_out", fills, peers),
        Claim("RMSE, out of sample", "−3.7%", -1, "rmse_out", fills, peers),
        Claim("Accuracy on categories, out of sample", "+1.8%", +1, "accuracy_out", fills, peers),
        Claim("MAE under the eight other kinds of gap", "−7.2 to −12.0%", -1, "mae_out", *harder),
        Claim("MAE of its loss as written, against ours", "No claim", 0, "mae_out", literal, fills),
        Claim("MAE of zero-start against the mean of 10 draws", "Lower", -1, "mae_out", draws, draws, "mae_of_10"),
        Claim(
            f"The same against {scale.draws} draws",
            "Lower on three tables; on Adult, 54 draws match it",
            -1,
            "mae_out",
            draws,
            draws,
            f"mae_of_{scale.draws}",
        ),
        Claim("Alpha-precision with DMR", "+1.7%", +1, "alpha_precision", dmr, single),
        Claim("Trend with DMR", "+0.3%", +1, "trend", dmr, single),
        Claim("C2ST with DMR", "+0.6%", +1, "c2st", dmr, single),
        Claim("MLE with DMR", "+0.4%", +1, "ml_efficiency", dmr, single),
        Claim(
            "Alpha-precision with DMR on housing, which its ablation leaves out",
            "No claim",
            0,
            "alpha_precision",
            dmr_elsewhere,
            single,
        ),
        Claim("MAE with the label in training", "+0.4%", +1, "mae_out", fills, unlabelled),
        Claim("RMSE with the label in training", "+2.3%", +1, "rmse_out", fills, unlabelled),
    ]


def tabgenddpm_claims(scale: Scale) -> list[Claim]:
    masked, unmasked, mlp = (runs("generate", f"tabgenddpm{variant}") for variant in ("", "-1", "-mlp"))
    comparisons = {
        "with the transformer, against TabDDPM's MLP": (unmasked, mlp),
        "with dynamic masks (II against I)": (masked, unmasked),
        f"against the best of {', '.join(scale.generators)}": (masked, runs("generate", scale.generators)),
    }
    claims = [
        Claim(f"{name} {text}", "Higher", +1, score, *sides)
        for text, sides in comparisons.items()
        for name, score in {"MLE": "ml_efficiency", "Trend": "trend"}.items()
    ]
    fills, blind, peers = (runs("impute", methods) for methods in ("tabgenddpm", "tabgenddpm-mlp", scale.imputers))
    return [
        *claims,
        Claim("Utility of filled rows, against TabDDPM's, which ignore the row", "Higher", +1, "utility", fills, blind),
        Claim("The same against the best other imputer", "No claim", 0, "utility", fills, peers),
    ]


def default_claims() -> list[Claim]:
    """Whether the default method would gain from ImpuGen's samplers."""
    fills = (runs("impute", "cellwise-flows", "zero-start"), runs("impute", "cellwise"))
    rows = (runs("generate", "cellwise-flows", "dmr"), runs("generate", "cellwise"))
    return [
        Claim("MAE of zero-start, against its median", "No claim", 0, "mae_out", *fills),
        Claim("Detector AUC of DMR, against `reveal`", "No claim", 0, "detector_auc", *rows),
    ]


def judge(claim: Claim, changes: "pd.Series[float]") -> dict[str, str]:
    """The mean change and its 95% interval, by Student's t over the cases."""
    row = {"Published": claim.published}
    mean, margin = changes.mean(), stats.t.ppf(0.975, len(changes) - 1) * changes.sem()
    cases = changes.index.to_frame().nunique()
    row["Here"] = f"{mean:+.1f}".replace("-", "−") + (f" ± {margin:.1f}%" if len(changes) > 1 else "%")
    row["Tables × seeds"] = f"{cases['table']} × {cases['seed']}"
    if len(changes) == 1:
        return row | {"Verdict": "Too few cases"}
    if abs(mean) <= margin:
        published = claim.published_change()
        excluded = published is not None and abs(mean - published) > margin
        return row | {"Verdict": "**Less than published**" if excluded else "Within noise"}
    if claim.sign == 0:
        return row | {"Verdict": "Worse" if (mean > 0) == claim.score.startswith(LOWER_IS_BETTER) else "Better"}
    return row | {"Verdict": "Agrees" if mean * claim.sign > 0 else "**Disagrees**"}


def claims(results: pd.DataFrame, scale: Scale) -> pd.DataFrame:
    """Those that have results."""
    rows: dict[str, dict[str, str]] = {}
    groups = {"ImpuGen": impugen_claims(scale), "TabGenDDPM": tabgenddpm_claims(scale), "The default": default_claims()}
    for title, listed in groups.items():
        changes = {claim: claim.changes(results) for claim in listed}
        judged = {claim.text: judge(claim, own) for claim, own in changes.items() if not own.empty}
        if judged:
            rows |= {f"**{title}**": {}} | judged
    return pd.DataFrame(rows.values(), list(rows)).rename_axis("Claim")


def means(results: pd.DataFrame, scores: list[str], methods: list[str]) -> pd.DataFrame:
    """Each score's mean, over the cases in which every one of the methods has it."""
    results = results[results.method.isin(methods)]
    rows = {}
    for score in scores:
        if score in results and results[score].notna().any():
            shared = results.pivot_table(score, CASE, "method").dropna()
            rows[score] = {**shared.mean(), "Tables": shared.index.get_level_values("table").nunique()}
    return pd.DataFrame(rows).T


def side_by_side(results: pd.DataFrame, scale: Scale) -> pd.DataFrame:
    results = results[(results.use == DEFAULT) & (results.seed < scale.seeds)]
    generated = results.query("task == 'generate'")
    other_gaps = results[(results.task == "impute") & (results.gaps != USUAL_GAPS)]
    parts = [
        means(results[results.gaps == USUAL_GAPS], FILLS, METHODS),
        means(other_gaps, ["mae_out"], METHODS).rename(lambda _: "mae_out, other gaps"),
        means(generated, FIDELITY, METHODS),
        means(results.query("task == 'privacy'") if scale.halves else generated, PRIVACY, METHODS),
    ]
    return pd.concat(parts).reindex(columns=[*METHODS, "Tables"]).dropna(axis=1, how="all").rename_axis("Score")


def timings(results: pd.DataFrame, _: Scale) -> pd.DataFrame:
    """Table 2 of the ImpuGen paper, in CPU seconds, on the first table."""
    first = results[(results.table == results.table.min()) & (results.use == DEFAULT)]
    costs = first.reindex(columns=["parameters", "fit_seconds", "seconds"])
    generated = costs[first.task == "generate"].groupby(first.method).mean()
    filled = costs[first.gaps == USUAL_GAPS].groupby(first.method).mean()
    columns = {"fit": generated.fit_seconds, "generate": generated.seconds, "impute": filled.seconds}
    table = pd.DataFrame({"million parameters": generated.parameters / 1e6} | columns)
    return table.dropna(subset="fit").rename_axis(results.table.min())


def by_table(task: str, scores: list[str]) -> Callable[[pd.DataFrame, Scale], pd.DataFrame]:
    def table(results: pd.DataFrame, _: Scale) -> pd.DataFrame:
        part = results[(results.task == task) & (results.use != "draws")]
        names = part.table + " " + part.gaps + " " + part.method + " " + part.use.replace(DEFAULT, "")
        return part.reindex(columns=scores).groupby(names.rename("run")).mean()

    return table


TABLES = {
    "impute": by_table("impute", [*FILLS, "utility"]),
    "generate": by_table("generate", FIDELITY + PRIVACY),
    "timings": timings,
    "scores": side_by_side,
    "claims": claims,
}


def write(results: pd.DataFrame, scale: Scale, page: Path | None) -> None:
    tables = {name: markdown(make(results, scale), {"Tables": 0}) for name, make in TABLES.items()}
    ours = results[results.method.isin(METHODS)]
    commits = [f"`{method}` at {' and '.join(rows.commit.unique())}" for method, rows in ours.groupby("method")]
    publish(tables | {"commits": f"These results are from {', '.join(commits)}.\n"}, page)
