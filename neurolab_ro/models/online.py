"""What filters and agents share. They are not estimators: they have no `fit`, and always learn on."""

from collections.abc import Iterator
from typing import Any, Self

from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.saving import Saveable
from neurolab_ro.utils.types import Array


class Online(Saveable):
    """A learner whose public attributes are all there is to save or copy."""

    def _counted(self, total: int, unit: str) -> Iterator[int]:
        with Progress(type(self).__name__, total, unit) as bar:
            for n in range(total):
                yield n
                bar.advance()

    def to_saved(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    __getstate__ = to_saved

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        learner = cls.__new__(cls)
        vars(learner).update({name: value for name, value in saved.items() if not name.startswith("_")})
        return learner


def dot(w: Array, x: Array) -> float:
    """w·x, for compiled code."""
    total = 0.0
    for i in range(len(x)):
        total += w[i] * x[i]
    return total
