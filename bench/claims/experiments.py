"""One experiment for each claim. Each yields a table's rows, and its docstring is the title."""

from collections.abc import Callable, Iterator
from itertools import product

import pandas as pd
from study import Gaps, Row, Study

Claim = Callable[[Study], Iterator[Row]]

ERRORS = ("mae", "rmse", "accuracy")
DRAW_COUNTS = (1, 2, 5, 10, 20, 50, 100)


def pick(scores: Row, keys: tuple[str, ...]) -> Row:
    return {key: scores[key] for key in keys}


def losses(study: Study) -> Iterator[Row]:
    """ImpuGen: the literal loss against the repaired one (30% MCAR, out of sample)"""
    rows = study.masked(Gaps())
    for loss, model in {
        "literal": study.imputer("literal", rows, "--set", "loss=literal"),
        "repaired": study.imputer(str(Gaps()), rows),
    }.items():
        scores = study.zero_start(model, study.held_out(rows))
        yield {"fill": f"{loss} loss", **pick(scores, ERRORS)}
    yield {"fill": "column median", **pick(scores["reference"], ERRORS)}


def centres(draws: pd.DataFrame, centre: str, categories: list[str]) -> pd.DataFrame:
    """Over the draws that share an index: each number's centre and each commonest level."""
    numbers = draws.drop(columns=categories).astype(float).groupby(level=0).agg(centre)
    levels = {name: draws[name].groupby(level=0).agg(lambda c: c.mode()[0]) for name in categories}
    return numbers.astype(str).assign(**levels)


def zero_start_against_draws(study: Study) -> Iterator[Row]:
    """ImpuGen: zero-start against the mean of k draws (30% MCAR, out of sample)"""
    masked = study.masked(Gaps())
    model = study.imputer(str(Gaps()), masked)
    rows = study.held_out(masked)[: study.sizes.draw_rows]
    yield {"fill": "zero-start", **pick(study.zero_start(model, rows), ERRORS)}
    draws = study.fill(model, pd.concat([rows] * max(DRAW_COUNTS)), "draw")
    for centre, count in (*product(["mean"], DRAW_COUNTS), ("median", max(DRAW_COUNTS))):
        fills = centres(draws[: count * len(rows)], centre, study.categories)
        scores = study.errors(f"{centre}{count}", rows, rows.mask(rows == "", fills))
        yield {"fill": f"{centre} of {count}", **pick(scores, ERRORS)}


def refinement(study: Study) -> Iterator[Row]:
    """ImpuGen: DMR (25 + 25 steps) against a single pass (50 steps)"""
    keys = ("alpha_precision", "detector_auc", "trend", "c2st", "ml_efficiency")
    searched = study.fit("searched", study.rows, "impugen", "--sampler", "dmr")
    # The same weights, on which dmr cannot fall back to a single pass.
    unsearched = study.fit("unsearched", study.rows, "impugen", "--sampler", "edm")
    yield {"sampler": "single pass", **pick(study.fidelity(searched, "edm"), keys)}
    yield {"sampler": "DMR, searched", **pick(study.fidelity(searched, "dmr"), keys)}
    yield {"sampler": "DMR, p = 0.5", **pick(study.fidelity(unsearched, "dmr"), keys)}


def labels(study: Study) -> Iterator[Row]:
    """ImpuGen: training with the label and without it (30% MCAR, out of sample)"""
    rows = study.masked(Gaps())
    for label, name, table in (
        ("in", str(Gaps()), rows),
        ("out", "unlabelled", rows.drop(columns=study.label)),
    ):
        scores = study.zero_start(study.imputer(name, table), study.held_out(table))
        yield {"label": label, **pick(scores, ERRORS)}


def mechanisms(study: Study) -> Iterator[Row]:
    """ImpuGen: zero-start under three mechanisms, in sample / out of sample"""
    for mechanism, rate in product(("mcar", "mar", "mnar"), (0.3, 0.5, 0.7)):
        gaps = Gaps(mechanism, rate)
        rows = study.masked(gaps)
        model = study.imputer(str(gaps), rows)
        parts = (study.training(rows)[: study.sizes.test_rows], study.held_out(rows))
        inside, outside = (study.zero_start(model, part) for part in parts)
        yield {
            "gaps": f"{mechanism.upper()} {rate:.0%}",
            **{key: (inside[key], outside[key]) for key in ERRORS},
            "column median's mae": (inside["reference"]["mae"], outside["reference"]["mae"]),
        }


def tabgenddpm(study: Study) -> Iterator[Row]:
    """TabGenDDPM: dynamic masks on and off, and the transformer against TabDDPM's MLP"""
    keys = ("ml_efficiency", "shape", "trend", "detector_auc")
    for denoiser, masks in (("transformer", "true"), ("transformer", "false"), ("mlp", "false")):
        flags = ["--set", f"denoiser={denoiser}", "--set", f"masks={masks}"]
        model = study.fit(f"{denoiser}-{masks}", study.rows, "tabgenddpm", *flags)
        scores = pick(study.fidelity(model, "ddpm"), keys)
        yield {"denoiser": denoiser, "masks": "on" if masks == "true" else "off", **scores}


# Each claim, and whether its effect is small enough to need several seeds.
CLAIMS: dict[Claim, bool] = {
    losses: False,
    zero_start_against_draws: False,
    mechanisms: False,
    labels: True,
    refinement: True,
    tabgenddpm: True,
}
