"""Time one training step at --effort best on a GPU, in ImpuGen and in eager PyTorch, in one run.

The table has Adult's shape. PyTorch has bfloat16 autocast and its fused AdamW, and gets its batch ready-made on the
card, while ImpuGen's time includes masking the rows and sending them. Both keep an average of the weights.
"""

import re
import statistics
import time
from collections.abc import Callable, Iterable

import torch
from network import Network, go_test, run_go_test
from speed import WHITENER_STEPS, TimedOptimiser
from torch import Tensor, nn
from torch.nn import functional as F

STEPS, ROUNDS, AVERAGE_STEPS = 200, 3, 4
BATCH, WIDTH, CONDITION, BLOCKS = 4096, 1024, 320, 3
COLUMNS, COORDINATES, BINS, SINUSOIDS = 15, 110, 6 * 32, 16


class Denoiser:
    """The network of internal/method/impugen, with a batch of random inputs."""

    def __init__(self) -> None:
        inputs = COORDINATES + COLUMNS
        self.noise, self.given_bins = nn.Linear(SINUSOIDS, CONDITION), nn.Linear(BINS, CONDITION, bias=False)
        self.given = nn.Sequential(nn.Linear(inputs, CONDITION), nn.SiLU(), nn.Linear(CONDITION, CONDITION))
        self.noisy, self.noisy_bins = nn.Linear(inputs, WIDTH), nn.Linear(BINS, WIDTH, bias=False)
        self.modulations = nn.ModuleList(nn.Linear(CONDITION, 2 * WIDTH) for _ in range(BLOCKS + 1))
        self.gates = nn.ModuleList(nn.Linear(CONDITION, WIDTH) for _ in range(BLOCKS))
        self.mlps = nn.ModuleList(
            nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.SiLU(), nn.Linear(WIDTH, WIDTH)) for _ in range(BLOCKS)
        )
        self.output = nn.Linear(WIDTH, COORDINATES)
        self.weights = [weight for layer in vars(self).values() for weight in layer.parameters()]
        self.batch = [torch.randn(BATCH, size).bfloat16() for size in (SINUSOIDS, inputs, BINS, inputs, BINS)]
        self.targets, self.scored = torch.randn(BATCH, COORDINATES), torch.rand(BATCH, COORDINATES).round()

    def normalised(self, x: Tensor, condition: Tensor, block: int) -> Tensor:
        scale, shift = self.modulations[block](condition).chunk(2, 1)
        return torch.addcmul(shift, F.layer_norm(x, (WIDTH,)), 1 + scale)

    def loss(self) -> Tensor:
        levels, given, given_bins, noisy, noisy_bins = self.batch
        with torch.autocast(levels.device.type, torch.bfloat16):
            condition = F.silu(self.noise(levels) + self.given(given) + self.given_bins(given_bins))
            x = (self.noisy(noisy) + self.noisy_bins(noisy_bins)).float()
            for block, (gate, mlp) in enumerate(zip(self.gates, self.mlps, strict=True)):
                x = torch.addcmul(x, gate(condition), mlp(self.normalised(x, condition, block)))
            outputs = self.output(self.normalised(x, condition, BLOCKS))
        return ((outputs - self.targets) * self.scored).square().sum() / BATCH


def milliseconds(step: Callable[[], None], weights: Iterable[Tensor], steps: int) -> float:
    values = [weight.detach() for weight in weights]
    averages = [value.clone() for value in values]
    for count in (2 * WHITENER_STEPS, steps):  # the first is to warm up
        torch.cuda.synchronize()
        start = time.perf_counter()
        for k in range(count):
            step()
            if k % AVERAGE_STEPS == 0:
                torch._foreach_lerp_(averages, values, 0.01)
        torch.cuda.synchronize()
    return 1000 * (time.perf_counter() - start) / steps


def go_flags(device: str) -> list[str]:
    return ["-test.run=^$", f"-test.bench=BestStep/{device}", f"-test.benchtime={STEPS if device == 'gpu' else 10}x"]


def figure(output: str, unit: str) -> float:
    return float(re.findall(rf"(\d+) {unit}", output)[0])


def time_impugen() -> tuple[str, float]:
    output = run_go_test("impugen", *go_flags("gpu"))
    with torch.device("cuda"):
        network = Denoiser()
    if sum(weight.numel() for weight in network.weights) != figure(output, "parameters"):
        raise SystemExit("the two networks differ in size")
    optimiser = torch.optim.AdamW(network.weights, 1e-5, (0.9, 0.99), fused=True)

    def step() -> None:
        network.loss().backward()
        nn.utils.clip_grad_norm_(network.weights, 1)
        optimiser.step()
        optimiser.zero_grad()

    return output, milliseconds(step, network.weights, STEPS)


def time_cellwise() -> tuple[str, float]:
    output, batch = go_test(*go_flags("gpu"))
    with torch.device("cuda"):
        network = Network(batch)
    optimiser = TimedOptimiser(network, WHITENER_STEPS, torch.float32)

    def step() -> None:
        torch.autograd.backward(network.loss(bfloat=True))
        optimiser.step()

    return output, milliseconds(step, network.weights.values(), STEPS // 5)


def main() -> None:
    print(torch.cuda.get_device_name(), "with PyTorch", torch.__version__)
    for method, both in {"impugen": time_impugen, "cellwise": time_cellwise}.items():
        rounds = [(figure(output, "ns/op") / 1e6, theirs) for output, theirs in (both() for _ in range(ROUNDS))]
        ours, theirs = map(statistics.median, zip(*rounds, strict=True))
        print(f"{method}: {ours:.2f} ms, and PyTorch {theirs:.2f} ms ({theirs / ours:.1f} times as long)")
    for method in ("impugen", "cellwise", "tabgenddpm"):
        gpu, cpu = (figure(run_go_test(method, *go_flags(device)), "ns/op") / 1e6 for device in ("gpu", "cpu"))
        print(f"{method}: {gpu:.2f} ms, and on all cores of the CPU {cpu:.2f} ms ({cpu / gpu:.1f} times as long)")


if __name__ == "__main__":
    main()
