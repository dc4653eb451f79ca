"""Reading saved files that hold a value under another name than the one that the code uses."""

from typing import Any, ClassVar, Self

from neurolab_ro.utils.saving import Saveable, with_current_names


class HasRenamedFields(Saveable):
    """A dataclass whose fields have other names in the files of earlier releases."""

    RENAMED_FIELDS: ClassVar[dict[str, str]]
    """This maps each name in such a file to the name of the field."""

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        return cls(**with_current_names(saved, cls.RENAMED_FIELDS))
