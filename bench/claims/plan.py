"""The two scales, and the papers' experiments as lists of jobs."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any

# Each variant of the command's methods, as its --method and its own flags.
VARIANTS = {
    "cellwise": ("cellwise", []),
    "cellwise-flows": ("cellwise", ["--sampler=dmr"]),
    "impugen": ("impugen", []),
    "impugen-literal": ("impugen", ["--set=loss=literal"]),
    "impugen-unlabelled": ("impugen", []),
    "tabgenddpm": ("tabgenddpm", []),
    "tabgenddpm-1": ("tabgenddpm", ["--set=masks=false"]),
    "tabgenddpm-mlp": ("tabgenddpm", ["--set=masks=false", "--set=denoiser=mlp"]),
}
METHODS = ["impugen", "tabgenddpm", "cellwise"]
USUAL_GAPS = "mcar 0.3"
OTHER_GAPS = [f"{mechanism} {rate}" for rate, mechanism in product([0.3, 0.5, 0.7], ["mcar", "mar", "mnar"])][1:]


@dataclass(frozen=True)
class Recipe:
    """How long a method trains, if not as long as it chooses, and its settings."""

    steps: int | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    effort: str = "default"


@dataclass(frozen=True)
class Scale:
    recipes: dict[str, Recipe]
    imputers: list[str]
    generators: list[str]
    seeds: int
    ablation_seeds: int
    # A limit of None takes every table or row.
    ablation_tables: list[str] | None = None
    gap_tables: list[str] | None = None
    rows: int | None = None  # to train on, and as many to test on
    filled_rows: int | None = None  # of each part
    drawn_rows: int | None = None  # that are drawn many times over
    draws: int = 100
    # Whether privacy has fits of its own, on half of each table. A limit on rows gives such a split anyway.
    halves: bool = False


WIDE = [1024, 2048, 2048, 1024]
SCALES = {
    "small": Scale(
        recipes={
            "cellwise": Recipe(1000),
            "impugen": Recipe(2000, {"hidden": 128, "condition": 64, "blocks": 2, "batch": 256}),
            "tabgenddpm": Recipe(
                1000, {"width": 32, "hidden": 64, "heads": 2, "encoders": 1, "batch": 128, "draws": 7}
            ),
            "ctgan": Recipe(1000, {"batch_size": 500}),
            "tvae": Recipe(1000, {"batch_size": 500}),
        },
        imputers=["extra_trees", "iterative"],
        generators=["ctgan", "tvae"],
        seeds=1,
        ablation_seeds=3,
        ablation_tables=["adult", "shoppers", "housing"],
        gap_tables=["adult", "housing", "magic"],
        rows=5000,
        filled_rows=1000,
        drawn_rows=250,
    ),
    # Section 4.1 and tables 12 to 14 of the ImpuGen paper.
    "paper": Scale(
        recipes={
            "impugen": Recipe(effort="best"),
            "tabgenddpm": Recipe(effort="best"),
            "ctgan": Recipe(
                None,
                {
                    "epochs": 5000,
                    "batch_size": 500,
                    "embedding_dim": 1024,
                    "generator_dim": WIDE,
                    "discriminator_dim": WIDE,
                },
            ),
            "tvae": Recipe(None, {"epochs": 1000, "batch_size": 500, "compress_dims": WIDE, "decompress_dims": WIDE}),
            "tabddpm": Recipe(
                30_000,
                {"batch_size": 4096, "lr": 0.001809, "num_timesteps": 1000, "model_params": {"n_units_hidden": 1024}},
            ),
        },
        imputers=["hyperimpute", "missforest", "em", "iterative", "gain"],
        generators=["ctgan", "tvae", "tabddpm"],
        seeds=5,
        ablation_seeds=5,
        halves=True,
    ),
}


@dataclass(frozen=True)
class Fit:
    task: str  # impute, generate or privacy
    table: str
    seed: int  # of the split, the gaps and the model
    method: str  # a variant or a peer
    gaps: str = ""

    @property
    def family(self) -> str:
        return VARIANTS[self.method][0] if self.method in VARIANTS else self.method


# A job is a fit and a use of it: a sampler's name, "draws" for the means of many draws, or the method's default.
Job = tuple[Fit, str]
DEFAULT = "default"


def experiments(scale: Scale, tables: list[str]) -> dict[str, list[Job]]:
    """The jobs of each experiment, which may share some. Those that decide a claim come first."""

    def cases(chosen: list[str] | None, seeds: int) -> list[tuple[int, str]]:
        return list(product(range(seeds), [table for table in chosen or tables if table in tables]))

    def jobs(task: str, on: list[tuple[int, str]], methods: list[str], *uses: str) -> list[Job]:
        gaps = USUAL_GAPS if task == "impute" else ""
        fits = [Fit(task, table, seed, method, gaps) for (seed, table), method in product(on, methods)]
        return list(product(fits, uses or [DEFAULT]))

    def under_other_gaps() -> Iterator[Job]:
        methods = ["impugen", *scale.imputers, "cellwise", "tabgenddpm"]
        for method, gaps, (seed, table) in product(methods, OTHER_GAPS, cases(scale.gap_tables, scale.seeds)):
            yield Fit("impute", table, seed, method, gaps), DEFAULT

    every = cases(None, scale.seeds)
    repeated = cases(scale.ablation_tables, scale.ablation_seeds)
    once = cases(scale.ablation_tables, scale.seeds)
    return {
        "dmr": jobs("generate", repeated, ["impugen"], DEFAULT, "edm"),
        "zero-start": jobs("impute", repeated, ["impugen"], "draws"),
        "label": jobs("impute", repeated, ["impugen", "impugen-unlabelled"]),
        "loss": jobs("impute", repeated, ["impugen", "impugen-literal"]),
        "transformer": jobs("generate", repeated, ["tabgenddpm-1", "tabgenddpm-mlp"]),
        "masks": jobs("generate", repeated, ["tabgenddpm", "tabgenddpm-1"]),
        "impute": jobs("impute", every, [*METHODS, "tabgenddpm-mlp", *scale.imputers]),
        "generate": jobs("generate", every, METHODS),
        "privacy": jobs("privacy" if scale.halves else "generate", every, METHODS),
        "flows": jobs("impute", once, ["cellwise-flows"], "zero-start")
        + jobs("generate", once, ["cellwise-flows"], "dmr"),
        "generators": jobs("generate", once, ["tabgenddpm", *scale.generators]),
        "gaps": list(under_other_gaps()),
    }
