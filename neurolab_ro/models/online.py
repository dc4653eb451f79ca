"""The base of the filters and the agents. They have no `fit`, and each call learns on from the last."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from neurolab_ro.utils.model import HasSettings
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.saving import Saveable

Loop = TypeVar("Loop")


class Online(HasSettings, Saveable):
    """A model that is ready for use as soon as it is made, so its constructor also builds its parts.

    Its public attributes are all that there is to save or to copy.
    """

    structural_settings: ClassVar[tuple[str, ...]] = ()
    """The settings from which the parts are built. To change one is to start again with nothing learned."""
    _loop_parts: tuple[Any, ...] | None = None

    def set_params(self, **changes: Any) -> Self:
        """Change the named settings, and return the model. If a value is refused, nothing changes.

        A new rate or rule applies from the next step on, and the model keeps what it has learned. A new
        value for one of the `structural_settings`, such as a size or `random_state`, starts it afresh.
        """
        changed_copy = HasSettings.set_params(deepcopy(self), **changes)
        settings = changed_copy.get_params(deep=False)
        fresh_model = type(self)(**settings)  # The constructor checks the values.
        for name in self.structural_settings:
            if name in changes and changes[name] != getattr(self, name):
                self.__dict__ = vars(fresh_model)
                return self
        return super().set_params(**changes)

    def _range_with_progress(self, total: int, unit: str) -> Iterator[int]:
        """Count from 0 to `total` − 1, and show a progress bar if that takes long."""
        with Progress(type(self).__name__, total, unit) as bar:
            for count in range(total):
                yield count
                bar.advance()

    def _cached_loop(self, build: Callable[[], Loop], *parts: Any) -> Loop:
        """Return the compiled loop that `build` sets up. It is kept for as long as the `parts` are equal."""
        if self._loop_parts != parts:
            self._loop = build()
            self._loop_parts = parts
        return self._loop

    def __getstate__(self) -> dict[str, Any]:
        """Return the public attributes. A copy sets up a compiled loop of its own."""
        return _public(vars(self))

    def to_saved(self) -> dict[str, Any]:
        """Return the public attributes, as a file can hold them."""
        saved = _public(vars(self))
        if isinstance(saved["random_state"], np.random.RandomState):
            saved["random_state"] = None  # No file can hold it, and it has already seeded the model.
        return saved

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """Rebuild the model. Where a file does not record `random_state`, that setting has its default."""
        model = cls.__new__(cls)
        vars(model).update({"random_state": 0} | _public(saved))
        return model


def _public(attributes: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in attributes.items() if not name.startswith("_")}
