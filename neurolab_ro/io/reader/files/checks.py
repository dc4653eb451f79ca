"""These checks refuse a file that is missing, or too large to read."""

from pathlib import Path

from neurolab_ro.utils.errors import InputError

BYTES_PER_MEGABYTE = 1_000_000
MAX_BYTES = 200 * BYTES_PER_MEGABYTE
"""A file is read whole into memory, so its size is limited. The limit also holds after unpacking."""


def check_file(path: Path) -> None:
    """Refuse a path that names no file, or a file that is too large."""
    if not path.is_file():
        raise InputError("there is no such file. Check its name and its folder.")
    check_size(path.stat().st_size)


def check_size(size: float) -> None:
    """Refuse contents of this many bytes if they pass the limit."""
    if size > MAX_BYTES:
        raise InputError(
            f"it holds {size / BYTES_PER_MEGABYTE:,.0f} MB, and the limit is "
            f"{MAX_BYTES / BYTES_PER_MEGABYTE:.0f} MB. Keep only the rows and columns that you need."
        )
