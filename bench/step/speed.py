"""Time one training step on a table of Adult's shape, in ImpuGen and in PyTorch, in one run.

    speed.py [SET ...]

Each SET is an instruction set of docs/kernels.md, and PyTorch is held to the same instructions.
PyTorch gets its batch ready-made, while ImpuGen's time includes masking and reading the rows.
"""

import copy
import os
import re
import statistics
import subprocess
import sys
import time
from typing import Any

import torch
from network import Network, Optimiser, go_test, newton_schulz
from torch import Tensor

STEPS, ROUNDS, WHITENER_STEPS = 32, 3, 8
# PyTorch reads these as it starts. On a CPU that is not Intel's, its float32 products may still use more.
AVX2 = {"ATEN_CPU_CAPABILITY": "avx2", "MKL_ENABLE_INSTRUCTIONS": "AVX2", "ONEDNN_MAX_CPU_ISA": "AVX2"}
LIMITS = {"avx2": AVX2, "avx2int16": AVX2, "avx512": {"ONEDNN_MAX_CPU_ISA": "AVX512_CORE"}}


class TimedOptimiser(Optimiser):
    """Does Muon's arithmetic in full on one step in so many, and a single product on the others, as ImpuGen does."""

    def __init__(self, network: Network, period: int, dtype: torch.dtype) -> None:
        super().__init__(network)
        self.period, self.dtype, self.calls, self.rate = period, dtype, 0, self.rate / 100

    def direction(self, x: Tensor) -> Tensor:
        self.calls += 1
        x = (x / x.norm()).to(self.dtype)
        if self.calls // len(self.momenta) % self.period == 0:
            return newton_schulz(x)
        whitener = torch.eye(min(x.shape), dtype=self.dtype)
        return whitener @ x if x.shape[0] <= x.shape[1] else x @ whitener


def torch_milliseconds(batch: dict[str, Any], dtype: torch.dtype) -> float:
    network = Network(copy.deepcopy(batch))
    optimiser = TimedOptimiser(network, WHITENER_STEPS, dtype)
    for count in (WHITENER_STEPS, STEPS):  # the first is to warm up
        start = time.perf_counter()
        for _ in range(count):
            torch.autograd.backward(network.loss(dtype == torch.bfloat16))
            optimiser.step()
    return 1000 * (time.perf_counter() - start) / STEPS


def go_milliseconds(benchmarks: str, threads: int) -> tuple[list[float], dict[str, Any]]:
    """A process for each count of threads: given a list, Go runs the first on the threads of the last."""
    output, batch = go_test("-run=^$", f"-bench={benchmarks}", f"-benchtime={2 * STEPS}x", f"-cpu={threads}")
    return [float(ns) / 1e6 for ns in re.findall(r"(\d+) ns/op", output)], batch


def measure(name: str) -> None:
    """Print the medians of a few rounds, each of which times both sides."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    types = [torch.float32, torch.bfloat16] if name in ("amx", "avx512bf16") else [torch.float32]
    rounds = []
    for _ in range(ROUNDS):
        (one, products), batch = go_milliseconds("Step|Products", threads=1)
        (two,), _ = go_milliseconds("Step", threads=2)
        theirs = min(torch_milliseconds(batch, dtype) for dtype in types)
        rounds.append((one, one / two, products / one, theirs, theirs / one))
    one, scaling, share, theirs, ratio = map(statistics.median, zip(*rounds, strict=True))
    print(f"{name}: {one:.2f} ms on one thread, and {scaling:.2f} times as fast on two")
    print(f"  its matrix products alone take {share:.0%} of that")
    print(f"  PyTorch {torch.__version__} on one: {theirs:.2f} ms ({ratio:.2f} times as long)")


def main() -> None:
    if forced := os.environ.get("IMPUGEN_KERNEL"):
        measure(forced)
        return
    for name in sys.argv[1:] or ["avx512bf16", "avx512", "avx2int16", "avx2"]:
        limits = {"IMPUGEN_KERNEL": name} | LIMITS.get(name, {})
        subprocess.run([sys.executable, __file__], env=os.environ | limits, check=True)


if __name__ == "__main__":
    main()
