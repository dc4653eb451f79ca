"""What all controllers share: a step that keeps to the limits, and a memory of the latest signals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from neurolab_ro.control.controllers.migration import STATE_NAMES
from neurolab_ro.control.limits import UNLIMITED, Limits, check_limits
from neurolab_ro.control.settings import CompletesSettings
from neurolab_ro.utils.errors import DivergenceError, InputError
from neurolab_ro.utils.model import Model
from neurolab_ro.utils.saving import with_current_names
from neurolab_ro.utils.validation import check_array, check_number

Reference = Sequence[float]
"""The coming values of the reference: r(t + 1), r(t + 2) and so on."""


@dataclass(eq=False)
class Controller(CompletesSettings, Model):
    """A controller turns a reference r and a measurement y into the plant's next input u.

    The input stays within `limits`, which are by default those of the controller's model, if it has one.

    A subclass gives its control law as `_decide(r, y)`. The law can read the measurements y(t), y(t − 1), …
    in `ys_`, and the earlier inputs u(t − 1), u(t − 2), … in `us_`. Both lists have the newest value first.
    """

    limits: Limits | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.reset()

    @property
    def preview(self) -> int:
        """The number of coming values of the reference that the controller can use."""
        return 1

    def _history_length(self) -> int:
        """Return how many measurements `ys_` holds, and how many inputs `us_` holds."""
        return 2

    def _default_limits(self) -> Limits:
        return UNLIMITED

    def _resting_input(self, y: float) -> float:
        """Return a guess at the input that has held the plant at y, for when `reset` was not told."""
        return 0.0

    def _start(self, y: float) -> None:
        """Set any further state of the control law, given the first measurement."""

    def _decide(self, r: Reference, y: float) -> float:
        """Return the input that the control law asks for. The caller clips it to the limits."""
        raise NotImplementedError

    def reset(self, rest: float | None = None, limits: Limits = UNLIMITED) -> None:
        """Forget the past signals, but keep whatever the networks have learned.

        `rest` is the input that the plant has had until now. `limits` are the plant's, and the controller
        keeps to them as well as to its own.
        """
        if self.limits is None:
            low, high = self._default_limits()
        else:
            low, high = check_limits(self.limits)
        plant_low, plant_high = limits
        self.limits_ = check_limits((max(low, plant_low), min(high, plant_high)))
        self.rest_ = None if rest is None else check_number("rest", rest)
        self.ys_: list[float] = []
        self.us_: list[float] = []

    def step(self, reference: Any, y: float) -> float:
        """Return the input to apply now, given the measurement y(t) and the wanted y(t + 1).

        `reference` may go on with y(t + 2) and later values. Its last value is assumed to stay.
        """
        preview = self.preview
        if isinstance(reference, float):
            r = [reference]
        else:
            r = check_array("reference", reference).ravel()[:preview].tolist()
        if not r or not math.isfinite(r[0]):
            raise InputError("reference must hold at least one number, and only finite ones.")
        padding = [r[-1]] * (preview - len(r))
        return self.advance(r + padding, check_number("y", y))

    def advance(self, r: Reference, y: float) -> float:
        """Do the work of `step`, for a y and `preview` values of r that are already checked."""
        if not self.ys_:
            self._fill_history(y)
            self._start(y)
        self.ys_.insert(0, y)
        self.ys_.pop()

        u = self._decide(r, y)
        if not math.isfinite(u):
            raise DivergenceError(
                f"The input of {type(self).__name__} is no longer finite: the loop is unstable."
            )
        u = self._clip(u)

        self.us_.insert(0, u)
        self.us_.pop()
        return u

    def _fill_history(self, y: float) -> None:
        """Assume that the plant has been at rest until its first measurement y."""
        u = self._resting_input(y) if self.rest_ is None else self.rest_
        length = self._history_length()
        self.ys_ = [y] * length
        self.us_ = [self._clip(u)] * length

    def _clip(self, u: float) -> float:
        """Return the input within the limits that is nearest to u."""
        low, high = self.limits_
        if u < low:
            return low
        if u > high:
            return high
        return u

    def to_saved(self) -> dict[str, Any]:
        """Return the state and the settings in use, so that loading has nothing to choose or train again."""
        saved = super().to_saved()
        saved["settings"] = {name: getattr(self, name) for name in saved["settings"]}
        return saved

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        saved["learned"] = with_current_names(saved["learned"], STATE_NAMES)
        return super().from_saved(saved)
