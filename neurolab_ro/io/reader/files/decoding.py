"""This turns the bytes of a file into text. charset-normalizer finds the encoding."""

from neurolab_ro.io.reader.cells.messages import option_hint
from neurolab_ro.utils.errors import InputError

UNICODE = ["utf_8", "utf_16"]
CODE_PAGES = ["cp1250", "cp1251", "cp1252"]
"""Windows uses these encodings for Central European, Cyrillic and Western European text."""
MAX_NUL_SHARE = 0.01
"""Fixed-width exports leave a few NUL characters. A file with a larger share of them is not text."""
NUL = "\0"
BYTE_ORDER_MARK = "\ufeff"
DOS_END_OF_FILE = "\x1a"


def decode_text(content: bytes, encoding: str | None) -> str:
    """Return the text of a file, in the given `encoding` or else in the likeliest one."""
    if encoding is None:
        text = _decode_likeliest(content)
    else:
        try:
            text = content.decode(encoding)
        except (LookupError, UnicodeError) as error:
            raise InputError(f"{error}. Name another with {option_hint('encoding')}.") from None
    if text is None or text.count(NUL) > MAX_NUL_SHARE * len(text):
        raise InputError(f"it is not plain text. Save it as CSV, or set {option_hint('encoding')}.")
    return text.replace(NUL, "").removeprefix(BYTE_ORDER_MARK).rstrip(DOS_END_OF_FILE)


def _decode_likeliest(content: bytes) -> str | None:
    """Return the text, or None if no encoding fits. Valid Unicode is read as that, however odd it looks."""
    from charset_normalizer import from_bytes

    matches = from_bytes(content, cp_isolation=UNICODE + CODE_PAGES, threshold=float("inf"))
    for match in matches:
        if set(UNICODE) & set(match.could_be_from_charset):
            return str(match)
    return str(matches[0]) if matches else None
