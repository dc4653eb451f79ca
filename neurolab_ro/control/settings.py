"""How plants and controllers give `get_params` and `set_params`, and so work with `sklearn.clone`.

They have no `fit`, so their constructors complete the settings: a None becomes a value that suits the model,
and a network that will go on learning becomes a copy. The attribute then holds the value that is in use,
while `get_params` reports the one that was given. A clone is therefore built just as the original was.
"""

from copy import copy
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Self

import numpy as np

from neurolab_ro.utils.model import HasSettings


class Replacement(NamedTuple):
    """A setting as the user gave it, and the value that the constructor put in its place."""

    original: Any
    in_use: Any


@dataclass(eq=False)
class CompletesSettings(HasSettings):
    """A base for a dataclass whose constructor checks its settings and fills in their defaults."""

    def __post_init__(self) -> None:
        originals = {field.name: getattr(self, field.name) for field in fields(self) if field.init}
        self._complete_settings()
        self._replacements: dict[str, Replacement] = {}
        for name, original in originals.items():
            in_use = getattr(self, name)
            if in_use is not original:
                self._replacements[name] = Replacement(original, in_use)

    def _complete_settings(self) -> None:
        """Check the settings and choose their defaults. A subclass extends this."""

    def _original_settings(self) -> dict[str, Any]:
        """Return the original of each setting that the constructor replaced, unless it was assigned since."""
        originals = {}
        for name, replacement in self._replacements.items():
            if np.array_equal(getattr(self, name), replacement.in_use):
                originals[name] = replacement.original
        return originals

    def _as_constructed(self) -> Self:
        """Return a shallow copy whose attributes hold the original settings."""
        draft = copy(self)
        vars(draft).update(self._original_settings())
        draft._replacements = {}
        return draft

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the settings as they were given. One that was left to its default is still None here."""
        return HasSettings.get_params(self._as_constructed(), deep)

    def set_params(self, **changes: Any) -> Self:
        """Change the named settings, and start afresh. The defaults are chosen again to suit them."""
        draft = HasSettings.set_params(self._as_constructed(), **changes)
        rebuilt = type(self)(**draft.get_params(deep=False))
        self.__dict__ = vars(rebuilt)
        return self
