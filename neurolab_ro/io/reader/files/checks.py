"""Opening a file of any kind."""

from pathlib import Path

from neurolab_ro.io.reader.cells.words import option
from neurolab_ro.utils.errors import InputError

MAX_BYTES = 200_000_000
UNICODE = ["utf_8", "utf_16"]
CODE_PAGES = ["cp1250", "cp1251", "cp1252"]
MOST_NULS = 0.01
"""Fixed-width exports leave a few NUL characters. A file with a larger share of them is not text."""


def check_file(path: Path) -> None:
    if not path.is_file():
        raise InputError("there is no such file. Check its name and its folder.")
    check_size(path.stat().st_size)


def check_size(size: float) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"it holds {size / 1e6:,.0f} MB, and the limit is {MAX_BYTES / 1e6:.0f} MB. "
            "Keep only the rows and columns that you need."
        )


def decoded(content: bytes, encoding: str | None) -> str:
    """The text of a file. Bytes that are valid Unicode are read as that, however odd the text looks."""
    from charset_normalizer import from_bytes

    if encoding is None:
        matches = from_bytes(content, cp_isolation=UNICODE + CODE_PAGES, threshold=float("inf"))
        best = min(
            matches, key=lambda match: set(UNICODE).isdisjoint(match.could_be_from_charset), default=None
        )
        text = "\0" if best is None else str(best)
    else:
        try:
            text = content.decode(encoding)
        except (LookupError, UnicodeError) as error:
            raise InputError(f"{error}. Name another with {option('encoding')}.") from None
    if text.count("\0") > MOST_NULS * len(text):
        raise InputError(f"it is not plain text. Save it as CSV, or set {option('encoding')}.")
    return text.replace("\0", "").removeprefix("\ufeff").rstrip("\x1a")
