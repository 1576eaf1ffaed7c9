"""Write the loss, the gradients and the new weights of one step in float64, for the Go test to compare with."""

import json

import torch
from network import PACKAGE, Network, Optimiser, go_test


def listed(values: torch.Tensor | None) -> list[float]:
    assert values is not None
    return [float(f"{x:.6g}") for x in values.flatten().tolist()]


def main() -> None:
    network = Network(go_test("-run=TestAStepAgreesWithPyTorch")[1], torch.float64)
    loss = network.loss()
    torch.autograd.backward(loss)
    gradients = {name: listed(w.grad) for name, w in network.weights.items()}
    Optimiser(network).step()
    weights = {name: listed(w) for name, w in network.weights.items()}
    fixture = {"torch": torch.__version__, "loss": loss.item(), "gradients": gradients, "weights": weights}
    (PACKAGE / "testdata" / "step.json").write_text(json.dumps(fixture, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
