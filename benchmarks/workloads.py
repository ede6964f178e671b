"""The reference workloads: three actions, 3-step returns and two hidden layers."""

from dataclasses import dataclass

BARS = 5000
TRAINING_STATES = 2 * 0.64 * BARS
TARGET_PERIOD = 250


@dataclass(frozen=True)
class Workload:
    inputs: int
    width: int
    batch: int
    samples_per_insert: int

    @property
    def inserts(self) -> int:
        """Steps in the market for each update."""
        return self.batch // self.samples_per_insert

    def flops(self, open_profit: bool) -> float:
        """The least arithmetic for one learned sample, acting included."""
        first = 2 * self.inputs * self.width
        forward = first + 2 * self.width * (self.width + 4)
        # Without open profit, the target network values each state only once between its moves.
        target = 1 if open_profit else TRAINING_STATES / (TARGET_PERIOD * self.batch)
        # Two more forward passes, and two backward; the first layer's inputs need no gradient.
        return (4 + target) * forward - first + forward / self.samples_per_insert

    def settings(self, open_profit: bool = False) -> list[str]:
        return [
            "train.method=plain",
            f"features.open_profit={str(open_profit).lower()}",
            f"features.window={self.inputs - 1 - open_profit}",
            "features.horizons=[]",
            f"network.hidden=[{self.width},{self.width}]",
            f"train.batch_size={self.batch}",
            f"train.samples_per_insert={self.samples_per_insert}",
        ]


WORKLOADS = {"small": Workload(32, 64, 64, 8), "paper": Workload(64, 128, 512, 1)}
