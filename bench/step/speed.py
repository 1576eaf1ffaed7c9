"""Time one training step on a table of Adult's shape, in ImpuGen and in PyTorch, in one run.

PyTorch gets its batch ready-made, while ImpuGen's time includes masking and reading the rows.
"""

import copy
import re
import time
from typing import Any

import torch
from network import Network, Optimiser, go_test, newton_schulz
from torch import Tensor

STEPS = 160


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


def torch_milliseconds(batch: dict[str, Any], period: int) -> float:
    """The faster of float32 and bfloat16 products."""
    times = []
    for dtype in (torch.float32, torch.bfloat16):
        network = Network(copy.deepcopy(batch))
        optimiser = TimedOptimiser(network, period, dtype)
        for count in (8, STEPS):  # the first is to warm up
            start = time.perf_counter()
            for _ in range(count):
                torch.autograd.backward(network.loss(dtype == torch.bfloat16))
                optimiser.step()
        times.append(1000 * (time.perf_counter() - start) / STEPS)
    return min(times)


def main() -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    bench = ["-run=^$", "-bench=BenchmarkStep", f"-benchtime={3 * STEPS}x"]
    for name, flags, period in (("default", [], 8), ("prototype's", ["-recipe"], 1)):
        times = []
        for threads in (1, 2):
            output, batch = go_test(*bench, f"-cpu={threads}", *flags)
            times.append(float(re.findall(r"(\d+) ns/op", output)[0]) / 1e6)
        (one, two), theirs = times, torch_milliseconds(batch, period)
        print(f"{name} size: ImpuGen {one:.2f} ms, and {two:.2f} on two threads ({one / two:.2f} times as fast)")
        print(f"  PyTorch {torch.__version__} on one: {theirs:.2f} ms ({theirs / one:.2f} times as long)")


if __name__ == "__main__":
    main()
