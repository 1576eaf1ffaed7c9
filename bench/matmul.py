"""Time ImpuGen's matrix products and PyTorch's in one run, on the same shapes and threads.

Each figure is the rate of the fastest call, which other work on the machine disturbs least.
The two sides take turns, so that both see the same machine.
"""

import argparse
import re
import subprocess
import tempfile
import time
from pathlib import Path

import torch

ROOT = Path(__file__).resolve().parent.parent
RESULT = re.compile(r"BenchmarkLayer/(\d+x\d+x\d+)/([a-z]+)\S*\s.*?([\d.]+) GFLOP/s")

Product = tuple[str, str]  # "rows x inputs x outputs", and forward, input or weight


def run(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def instruction_set(binary: str) -> str:
    output = run(binary, "-test.v", "-test.run=TestChoosingAnInstructionSet")
    return output.split("instruction set:")[1].split()[0]


def our_rates(binary: str, threads: int, calls: int) -> dict[Product, float]:
    output = run(
        binary,
        "-test.run=^$",
        "-test.bench=BenchmarkLayer",
        f"-test.cpu={threads}",
        f"-test.benchtime={calls}x",
    )
    return {(shape, kind): float(rate) for shape, kind, rate in RESULT.findall(output)}


def torch_rate(product: Product, dtype: torch.dtype, calls: int) -> float:
    shape, kind = product
    rows, inputs, outputs = map(int, shape.split("x"))
    x = torch.randn(rows, inputs, dtype=dtype)
    w = torch.randn(outputs, inputs, dtype=dtype)
    dy = torch.randn(rows, outputs, dtype=dtype)
    a, b = {"forward": (x, w.T), "input": (dy, w), "weight": (dy.T, x)}[kind]
    c = a @ b
    times = []
    for _ in range(calls):
        start = time.perf_counter_ns()
        torch.mm(a, b, out=c)
        times.append(time.perf_counter_ns() - start)
    return 2 * rows * inputs * outputs / min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--calls", type=int, default=100, help="of each product in a round")
    args = parser.parse_args()
    torch.set_num_threads(args.threads)

    best: dict[Product, tuple[float, float]] = {}
    with tempfile.TemporaryDirectory() as directory:
        binary = str(Path(directory, "kernel.exe"))
        run("go", "test", "-c", "-o", binary, "./internal/kernel")
        name = instruction_set(binary)
        dtype = torch.bfloat16 if name.endswith("bf16") else torch.float32
        for _ in range(args.rounds):
            for product, rate in our_rates(binary, args.threads, args.calls).items():
                ours, theirs = best.get(product, (0.0, 0.0))
                best[product] = (
                    max(ours, rate),
                    max(theirs, torch_rate(product, dtype, args.calls)),
                )

    print(f"GFLOP/s, threads: {args.threads}; ImpuGen {name}, PyTorch {torch.__version__} {dtype}")
    print(f"{'shape':<13}{'product':<9}{'ImpuGen':>8}{'PyTorch':>9}{'ratio':>7}")
    for (shape, kind), (ours, theirs) in best.items():
        print(f"{shape:<13}{kind:<9}{ours:8.1f}{theirs:9.1f}{ours / theirs:7.2f}")


if __name__ == "__main__":
    main()
