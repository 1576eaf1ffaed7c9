"""ETTh1 under TSI-Bench's four masks: ett.py BINARY ETTh1.csv [EPOCHS of SAITS].

As there, the table is cut into windows of 48 hours, and every window is masked. The error is the mean absolute one in
the last five months, in the deviations of the first fourteen. Interpolation and SAITS see one window at a time.
"""

import sys

import numpy as np
import pandas as pd
from command import cpu_seconds, table_of
from numpy.typing import NDArray

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]

WINDOW, BLOCK, RUN = 48, 6, 36


def blocks(shape: tuple[int, ...], random: np.random.Generator) -> Mask:
    """Blocks of six hours and six columns, which overlap until half of the cells are hidden."""
    hidden = np.zeros(shape, bool)
    for _ in range(int(0.72 * hidden.size / BLOCK**2)):
        window, hour, column = random.integers([shape[0], WINDOW - BLOCK + 1, shape[2] - BLOCK + 1])
        hidden[window, hour : hour + BLOCK, column : column + BLOCK] = True
    return hidden


def long_runs(shape: tuple[int, ...], random: np.random.Generator) -> Mask:
    """A run of 36 hours in two thirds of each window's columns."""
    starts = random.integers(WINDOW - RUN + 1, size=(shape[0], 1, shape[2]))
    hours = np.arange(WINDOW)[:, None]
    return np.asarray((hours >= starts) & (hours < starts + RUN) & (random.random(starts.shape) < 0.5 * WINDOW / RUN))


def interpolate(windows: Array) -> Array:
    return np.stack([pd.DataFrame(w).interpolate(limit_direction="both").fillna(0).to_numpy() for w in windows])


def saits(gappy: Array, truth: Array, part: NDArray[np.int64], epochs: int) -> Array:
    import torch
    from pypots.imputation import SAITS

    torch.set_num_threads(1)
    torch.manual_seed(0)
    sizes = {"n_layers": 1, "d_model": 64, "n_heads": 4, "d_k": 16, "d_v": 16, "d_ffn": 128}
    model = SAITS(n_steps=WINDOW, n_features=gappy.shape[2], **sizes, batch_size=16, epochs=epochs, verbose=False)
    model.fit({"X": gappy[part == 0]}, {"X": gappy[part == 1], "X_ori": truth[part == 1]})
    return np.asarray(model.impute({"X": gappy}))


def main(binary: str, name: str, epochs: str = "0") -> None:
    table = pd.read_csv(name)
    table = table[: len(table) // WINDOW * WINDOW]
    months = pd.factorize(table["date"].str[:7])[0]
    part = np.digitize(months, [14, 19])[::WINDOW]
    values = table.drop(columns="date")
    mean, deviation = values[months < 14].mean(), values[months < 14].std(ddof=0)

    def windows(frame: pd.DataFrame) -> Array:
        return ((frame[values.columns] - mean) / deviation).to_numpy().reshape(-1, WINDOW, values.shape[1])

    truth, random = windows(values), np.random.default_rng(0)
    masks = {
        "10% points": random.random(truth.shape) < 0.1,
        "50% points": random.random(truth.shape) < 0.5,
        "50% blocks": blocks(truth.shape, random),
        "50% long runs": long_runs(truth.shape, random),
    }
    for title, hidden in masks.items():
        gappy = values.mask(hidden.reshape(values.shape)).assign(date=table["date"])
        scored = hidden & (part == 2)[:, None, None]
        for tool in ["interpolation", "impugen"] + ["saits"] * (int(epochs) > 0):
            start = cpu_seconds()
            if tool == "impugen":
                filled = windows(table_of(binary, "impute", gappy))
            elif tool == "saits":
                filled = saits(windows(gappy), truth, part, int(epochs))
            else:
                filled = interpolate(windows(gappy))
            print(
                f"{title}: {tool} {np.abs(filled - truth)[scored].mean():.3f} in {cpu_seconds() - start:.0f} s",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
