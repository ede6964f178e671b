"""The reference workloads: three actions, 3-step returns and two hidden layers."""

from dataclasses import dataclass

BARS = 5000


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

    def settings(self) -> list[str]:
        """The last input is the position."""
        return [
            f"features.window={self.inputs - 1}",
            "features.horizons=[]",
            f"network.hidden=[{self.width},{self.width}]",
            f"train.batch_size={self.batch}",
            f"train.samples_per_insert={self.samples_per_insert}",
        ]


WORKLOADS = {"small": Workload(32, 64, 64, 8), "paper": Workload(64, 128, 512, 1)}
