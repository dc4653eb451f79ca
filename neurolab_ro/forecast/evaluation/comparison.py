"""The networks' errors beside those of simple forecasts, and whether a gain is more than luck."""

import numpy as np
from scipy.special import stdtrit

from neurolab_ro.forecast.runs import Runs
from neurolab_ro.utils.types import Array, Indices

NETWORK = "network"
NAIVE = ("persistence", "mean", "seasonal naive")
CLEAR_GAIN = 0.97
"""The networks have skill only if their error is below this share of the best naive forecast's."""
CLEAR_LOSS = 1.05
"""A baseline is called better when the networks' error is above this multiple of its own."""
NEGLIGIBLE = 1e-3
"""Errors below this share of the series' spread are as good as exact, so no baseline is better than them."""
FEWEST_BLOCKS = 4
MOST_BLOCKS = 30
SHORTEST_BLOCK = 3
CONFIDENCE = 0.975
CONFIDENCE_WITH_OVERLAP = 0.999


class Comparison:
    """Each method's errors along the same runs, up to some number of steps ahead."""

    def __init__(self, given: Array, runs: Runs, forecasts: dict[str, Array], steps: int) -> None:
        truth = given[runs.rows]
        self.steps = steps
        self.kept = (runs.ahead < steps) & ~np.isnan(truth).any(axis=1)
        self.rows = self.counted(runs.rows)
        self.ahead = self.counted(runs.ahead)
        self.unit = np.nanmax(np.abs(given), axis=0).clip(1e-300)  # so that squares cannot overflow
        self.errors = {name: self.counted(truth - values) / self.unit for name, values in forecasts.items()}
        self.scale = np.sqrt(np.mean(self.errors["mean"] ** 2, axis=0)) + 1e-9
        self.losses = {
            name: float(np.mean((errors / self.scale) ** 2)) + 1e-12 for name, errors in self.errors.items()
        }
        self.rival = min((name for name in forecasts if name in NAIVE), key=self.losses.__getitem__)
        self.has_skill = bool(self.ratio(self.rival) < CLEAR_GAIN and self._is_steady())

    def counted(self, values: Array | Indices) -> np.ndarray:
        """Of values along the runs, those that are within the steps and have a measured truth."""
        return values[self.kept]

    def ratio(self, name: str) -> float:
        """The networks' error as a multiple of another method's."""
        return float(np.sqrt(self.losses[NETWORK] / self.losses[name]))

    def is_better(self, name: str) -> bool:
        """Whether this method did clearly better than the networks."""
        return self.ratio(name) > CLEAR_LOSS and self.losses[NETWORK] > NEGLIGIBLE**2

    def better_baseline(self) -> str | None:
        """The best of the methods that did clearly better than the networks, if any did."""
        best = min(self.losses, key=self.losses.__getitem__)
        return best if self.is_better(best) else None

    def _is_steady(self) -> bool:
        """Whether the networks gain on their rival steadily, from one block of rows to the next.

        This is Clark and West's test, on blocks that are nearly independent. Where the runs are longer than
        the blocks they are not independent, so Diebold and Mariano's stricter test is used instead.
        """
        place = np.unique(self.rows, return_inverse=True)[1]
        rows = int(place.max()) + 1
        wanted = rows // max(self.steps, SHORTEST_BLOCK)
        count = min(rows, int(np.clip(wanted, FEWEST_BLOCKS, MOST_BLOCKS)))
        if count < 2:
            return False
        blocks = place * count // rows
        missed = self.errors[self.rival] / self.scale
        moved = missed - self.errors[NETWORK] / self.scale
        if rows < count * self.steps:
            gain = 2 * missed * moved - moved**2
            confidence = CONFIDENCE_WITH_OVERLAP
        else:
            gain = 2 * missed * moved
            confidence = CONFIDENCE
        sizes = np.bincount(blocks, (missed**2 + moved**2).sum(axis=1))
        gains = np.bincount(blocks, gain.sum(axis=1)) / (sizes + 1e-12)
        return bool(gains.mean() * np.sqrt(count) > stdtrit(count - 1, confidence) * gains.std(ddof=1))

    def rms(self) -> dict[str, Array]:
        """For each method, the RMS error of each output."""
        return {name: np.sqrt(np.mean(e**2, axis=0)) * self.unit for name, e in self.errors.items()}

    def by_horizon(self) -> dict[str, Array]:
        """The same, with a row for each step ahead."""
        counts = np.bincount(self.ahead)[:, None]
        result = {}
        for name, errors in self.errors.items():
            sums = np.column_stack([np.bincount(self.ahead, column**2) for column in errors.T])
            result[name] = np.sqrt(sums / counts) * self.unit
        return result
