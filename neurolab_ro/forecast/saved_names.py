"""Reading saved files that hold a value under another name than the one that the code uses."""

from typing import Any, ClassVar, Self

from neurolab_ro.utils.saving import Saveable


def with_current_names(saved: dict[str, Any], current_names: dict[str, str]) -> dict[str, Any]:
    """Return the saved values, with each name that appears in `current_names` replaced by its entry there.

    >>> with_current_names({"transform": "log", "period": 12}, {"transform": "kind"})
    {'kind': 'log', 'period': 12}
    """
    return {current_names.get(name, name): value for name, value in saved.items()}


class HasRenamedFields(Saveable):
    """A dataclass whose fields have other names in the files of earlier releases."""

    RENAMED_FIELDS: ClassVar[dict[str, str]]
    """This maps each name in such a file to the name of the field."""

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        return cls(**with_current_names(saved, cls.RENAMED_FIELDS))
