"""What all the stages of a forecaster have in common."""

from dataclasses import fields, replace
from typing import Any, Self

from neurolab_ro.utils.saving import Saveable


class Stage(Saveable):
    """A step in the making of a forecaster. It is a frozen dataclass of settings, with the methods that act.

    A stage learns nothing itself, so one may serve several forecasters. To replace a method, subclass it.
    """

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the settings by name, so that a sweep can reach them as `ensemble__members`."""
        return {field.name: getattr(self, field.name) for field in fields(self)}  # type: ignore[arg-type]

    def with_settings(self, **changes: Any) -> Self:
        """Return the same stage with some other settings."""
        return replace(self, **changes)  # type: ignore[type-var]
