"""Fills and generates twelve of R's panels and series: panels.py BINARY [EPOCHS of MOSTLY AI [TABLE...]].

ImpuGen gets no flags. The peers are told the group and the order that it finds. A fifth of the cells are hidden, in
runs of two. The scores are those of `impugen evaluate`.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from command import output_of, table_of


def interpolate(gappy: pd.DataFrame, layout: dict[str, Any]) -> pd.DataFrame:
    """Draw straight lines in time within each group, or take the group's mean if there is no order."""
    filled = gappy.copy()
    times = pd.Series(0.0, gappy.index)
    for name in layout["order"]:
        numbers = pd.to_numeric(gappy[name], errors="coerce")
        times = numbers if numbers.notna().all() else pd.to_datetime(gappy[name]).astype("int64")
    for name in gappy.select_dtypes("float").columns:
        for _, group in gappy.groupby(layout["group"] or np.zeros(len(gappy))):
            rows = group.index
            known = gappy.loc[rows, name].dropna().loc[lambda values: times[values.index].sort_values().index]
            if layout["order"] and len(known):
                guesses = pd.Series(np.interp(times[rows], times[known.index], known), rows)
            else:
                guesses = pd.Series(known.mean() if len(known) else gappy[name].mean(), rows)
            filled.loc[rows, name] = gappy.loc[rows, name].fillna(guesses)
    return filled


def mostlyai(real: pd.DataFrame, layout: dict[str, Any], epochs: int) -> pd.DataFrame:
    """Its sequence model, which is given the real groups' constants."""
    import torch
    from mostlyai import engine

    torch.set_num_threads(1)
    key = layout["group"][0]
    real = real.sort_values([key, *layout["order"]]).astype({key: str})
    groups = real[[key, *layout["constants"]]].drop_duplicates(key)
    with tempfile.TemporaryDirectory() as folder:
        engine.set_random_state(0)
        rows = real.drop(columns=layout["constants"])
        engine.split(rows, ctx_data=groups, tgt_context_key=key, ctx_primary_key=key, workspace_dir=folder)
        engine.analyze(workspace_dir=folder)
        engine.encode(workspace_dir=folder)
        engine.train(max_epochs=epochs, device="cpu", workspace_dir=folder)
        engine.generate(ctx_data=groups, device="cpu", workspace_dir=folder)
        return pd.read_parquet(Path(folder, "SyntheticData")).merge(groups, on=key)[real.columns]


def score(binary: str, real: pd.DataFrame, epochs: int) -> dict[str, float]:
    layout = json.loads(output_of(binary, "inspect", real, "--json"))["groups"]
    gappy = table_of(binary, "mask", real, "--rate", 0.2, "--runs", 2, "--seed", 0)
    scores = {}
    for tool, filled in {"impugen": table_of(binary, "impute", gappy), "lines": interpolate(gappy, layout)}.items():
        judged = output_of(binary, "evaluate", "imputed", filled, "--incomplete", gappy, "--truth", real, "--json")
        scores[f"mae {tool}"] = json.loads(judged)["mae"]
    made = {"impugen": table_of(binary, "generate", real, "--seed", 0)}
    if epochs and layout["group"]:
        made["mostlyai"] = mostlyai(real, layout, epochs)
    for tool, table in made.items():
        groups = json.loads(output_of(binary, "evaluate", "synthetic", table, "--real", real, "--json"))["groups"]
        scores |= {f"between {tool}": groups["between_error"], f"lag {tool}": groups["lag_error"]}
    return scores


def main(binary: str, epochs: str = "0", *names: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["Rscript", str(Path(__file__).with_name("tables.R")), folder], check=True)
        for name in names or sorted(file.stem for file in Path(folder).iterdir()):
            scores = score(binary, pd.read_csv(Path(folder, f"{name}.csv")), int(epochs))
            print(name, pd.Series(scores, dtype=float).round(3).to_dict(), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
