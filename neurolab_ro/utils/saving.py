"""What an object must offer in order to be saved. The file itself is written by `io/model_file.py`."""

from dataclasses import fields
from typing import Any, Self

from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import FilePath


class Saveable:
    """Something that `save` can write and `load` can read. A dataclass needs to add nothing."""

    def to_saved(self) -> dict[str, Any]:
        """Return everything that rebuilds this object: numbers, text, arrays, parts and containers."""
        return saved_fields(self)

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """Rebuild the object from what `to_saved` returned, in this release or an earlier one."""
        return cls(**saved)

    def save(self, path: FilePath) -> None:
        """Write the object to `path`, which `neurolab_ro.load` reads. A failure keeps the old file whole."""
        from neurolab_ro.io.model_file import save

        save(self, path)


def saved_fields(part: Any) -> dict[str, Any]:
    """Return the fields of a dataclass by name. Refuse a user's part that keeps anything else."""
    is_users = not type(part).__module__.startswith("neurolab_ro.")
    lost = vars(part).keys() - {field.name for field in fields(part)}
    if is_users and lost:
        raise PartError(
            f"{type(part).__name__} cannot be saved with its {min(lost)!r}. "
            "Make the class a @dataclass(frozen=True), with its settings as fields."
        )
    return {field.name: getattr(part, field.name) for field in fields(part) if field.init}


def with_current_names(saved: dict[str, Any], current_names: dict[str, str]) -> dict[str, Any]:
    """Return the saved values, with each name that appears in `current_names` replaced by its entry there.

    >>> with_current_names({"transform": "log", "period": 12}, {"transform": "kind"})
    {'kind': 'log', 'period': 12}
    """
    return {current_names.get(name, name): value for name, value in saved.items()}
