"""The cellwise network, loss and optimisers in PyTorch, on a batch that the Go tests masked and exported."""

import json
import math
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

PACKAGE = Path(__file__).resolve().parents[2] / "internal" / "method" / "cellwise"
INFINITE = 1e6  # stands for a sigma of infinity


def go_test(*flags: str) -> tuple[str, dict[str, Any]]:
    """Return the output of a Go test, and the batch that it exports."""
    with tempfile.TemporaryDirectory() as folder:
        batch = Path(folder, "batch.json")
        output = subprocess.check_output(["go", "test", "-vet=off", *flags, f"-export={batch}"], cwd=PACKAGE, text=True)
        return output, json.loads(batch.read_text())


def log_normal(x: Tensor, mean: Tensor, variance: Tensor) -> Tensor:
    return -((x - mean) ** 2 / variance + (2 * math.pi * variance).log()) / 2


class Network:
    def __init__(self, batch: dict[str, Any], dtype: torch.dtype = torch.float32) -> None:
        rows, self.settings = batch["rows"], batch["settings"]
        self.weights = {
            name: torch.tensor(w["Data"], dtype=dtype).reshape(w["Shape"]).requires_grad_()
            for name, w in batch["weights"].items()
        }
        self.features = torch.zeros(len(rows), len(self.weights["embedding"]), dtype=dtype)
        for i, row in enumerate(rows):
            for entry in row["features"]:
                self.features[i, entry["Index"]] += entry["Weight"]
        whole = {key: torch.tensor([row[key] for row in rows], dtype=dtype) for key in rows[0] if key != "features"}
        self.guesses, self.columns, targets = whole["mean"], batch["columns"], torch.zeros(len(rows), dtype=dtype)
        for column in self.columns:
            column["cases"] = torch.tensor(column["cases"], dtype=torch.long)
            targets[column["cases"]] += 1
        for j, column in enumerate(self.columns):
            own = {key: values[column["cases"]] for key, values in whole.items()}
            column.update(
                level=own["levels"][:, j].long(),
                z=own["scores"][:, j, None],
                y=own["noisy"][:, slice(*column["noisy"])] * (own["sigma"][:, None] < INFINITE),
                noise=own["sigma"][:, None] ** 2,
                guess=own["mean"][:, column["place"], None],
                guess_variance=own["variance"][:, column["place"], None],
                weight=targets[column["cases"]].rsqrt() / (len(rows) * len(self.columns)),
                atoms=torch.tensor(column["atoms"] or [], dtype=dtype),
                curve=torch.tensor(column["curve"] or [], dtype=dtype).reshape(-1, 2),
            )

    def outputs(self) -> Tensor:
        w = self.weights
        x = (self.features @ w["embedding"]).to(self.features.dtype)
        for block in (f"block{i}" for i in range(self.settings["blocks"])):
            up = torch.addmm(w[f"{block}.up.bias"], F.layer_norm(x, x.shape[1:]), w[f"{block}.up.weight"])
            gate, value = up.chunk(2, 1)
            x = x + torch.addmm(w[f"{block}.down.bias"], F.silu(gate) * value, w[f"{block}.down.weight"])
        return F.linear(
            torch.cat([F.layer_norm(x, x.shape[1:]), self.guesses], 1), w["heads.weight"], w["heads.bias"][0]
        )

    def loss(self, bfloat: bool = False) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16, enabled=bfloat):
            outputs = self.outputs()
        heads = outputs.to(self.features.dtype).split([c["outputs"][1] - c["outputs"][0] for c in self.columns], 1)
        losses = [
            (self.level_losses if c["levels"] else self.number_losses)(c, head[c["cases"]]) @ c["weight"]
            for c, head in zip(self.columns, heads, strict=True)
        ]
        return torch.stack(losses).sum()

    def level_losses(self, c: dict[str, Any], head: Tensor) -> Tensor:
        logits = head[:, : c["levels"]] + 2 * c["y"] / c["noise"]
        if len(c["curve"]):
            v, marginal = c["guess_variance"] + 0.2, c["marginal_variance"] + 0.2
            bend = head[:, c["levels"] :] + torch.cat([c["guess"] / v / 2, 1 / marginal - 1 / v], 1)
            logits = logits + bend @ c["curve"].T
        return F.cross_entropy(logits, c["level"], reduction="none")

    def number_losses(self, c: dict[str, Any], head: Tensor) -> Tensor:
        gaussians, atoms = self.settings["components"], c["atoms"].expand(len(head), -1)
        logits, spreads, means = head.split([gaussians + atoms.shape[1], gaussians, gaussians], 1)
        follows = torch.arange(gaussians) % 2 == 0
        unit = torch.where(follows, (c["guess_variance"].clamp(min=0) + 0.05**2).sqrt(), 1)
        means = torch.cat([means * unit + c["guess"] * follows, atoms], 1)
        variances = torch.cat([(2 * (spreads + unit.log())).clamp(-10.82, 3).exp(), torch.full_like(atoms, 1e-6)], 1)
        shares = logits.log_softmax(1)
        evidence = (shares + log_normal(c["y"], means, variances + c["noise"])).logsumexp(1)
        truth = (shares + log_normal(c["z"], means, variances)).logsumexp(1)
        return evidence * (c["noise"][:, 0] < INFINITE) - truth


def newton_schulz(x: Tensor) -> Tensor:
    if x.shape[0] > x.shape[1]:
        return newton_schulz(x.T).T
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x


class Optimiser:
    """Muon for the blocks' matrices, and AdamW for the rest."""

    def __init__(self, network: Network) -> None:
        self.weights, self.rate, self.decay = network.weights, network.settings["rate"], network.settings["decay"]
        self.momenta = {n: torch.zeros_like(w) for n, w in self.weights.items() if "block" in n and "weight" in n}
        groups = [
            {"params": [self.weights["embedding"]], "lr": 2 * self.rate},
            {"params": [self.weights["heads.weight"]], "lr": self.rate / 2},
            {"params": [w for name, w in self.weights.items() if "bias" in name], "weight_decay": 0},
        ]
        self.adam = torch.optim.AdamW(groups, self.rate, (0.9, 0.99), weight_decay=self.decay, fused=True)

    def direction(self, x: Tensor) -> Tensor:
        """As in ImpuGen's first step, whose running mean of the Gram matrix is half of it."""
        return math.sqrt(2) * newton_schulz(x / x.norm() / math.sqrt(2))

    def step(self) -> None:
        with torch.no_grad():
            self._move()

    def _move(self) -> None:
        torch.nn.utils.clip_grad_norm_(self.weights.values(), 1)
        self.adam.step()
        for name, momentum in self.momenta.items():
            w = self.weights[name]
            assert w.grad is not None
            update = self.direction(w.grad.add_(momentum.mul_(0.95).add_(w.grad), alpha=0.95))
            w.mul_(1 - self.rate * self.decay).add_(update, alpha=-self.rate * 0.2 * math.sqrt(max(w.shape)))
        for w in self.weights.values():
            w.grad = None
