"""Receipts tell the files that the library wrote from everyone else's, so that it replaces only its own.

A file's receipt is the SHA-256 digest of what was written. It is kept under the file's name in a hidden
folder beside it, so the file itself stays plain. A file that was edited no longer matches its receipt.
"""

import hashlib
import os
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from neurolab_ro.io.replacing import flush_to_disk, is_read_only, replacing

RECEIPTS_FOLDER = ".neurolab-ro"


def reason_to_keep(path: Path) -> str | None:
    """Return why the file at `path` must not be replaced, or None if it may be or does not exist."""
    if not os.path.lexists(path):
        return None
    digests = _recorded_digests(path)
    if path.is_symlink() or not path.is_file() or not digests:
        return "is not recorded as written by neurolab-ro"
    if is_read_only(path):
        return "is read-only"
    if _digest(path.read_bytes()) not in digests:
        return "has been changed since neurolab-ro wrote it"
    return None


def write_with_receipts(contents: Mapping[Path, bytes]) -> None:
    """Write the files and their receipts. No file is replaced until all the new ones are on the disk."""
    # While the files are replaced, a receipt names both versions, so an interrupted run can be repeated.
    for path, content in contents.items():
        _write_receipt(path, [*_recorded_digests(path), _digest(content)])
    with ExitStack() as drafts:
        for path, content in contents.items():
            draft = drafts.enter_context(replacing(path))
            draft.write(content)
            flush_to_disk(draft)
    for path, content in contents.items():
        _write_receipt(path, [_digest(content)])


def remove_with_receipt(path: Path) -> None:
    """Delete a file and its receipt, if they exist."""
    path.unlink(missing_ok=True)
    _receipt_path(path).unlink(missing_ok=True)


def _receipt_path(path: Path) -> Path:
    return path.parent / RECEIPTS_FOLDER / f"{path.name}.sha256"


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


def _recorded_digests(path: Path) -> list[bytes]:
    """Return the digests in a file's receipt. There are none if the library did not write the file."""
    receipt = _receipt_path(path)
    return receipt.read_bytes().split() if receipt.is_file() else []


def _write_receipt(path: Path, digests: list[bytes]) -> None:
    """Write a file's receipt, which lists these digests."""
    receipt = _receipt_path(path)
    receipt.parent.mkdir(parents=True, exist_ok=True)
    with replacing(receipt) as file:
        file.write(b"\n".join(digests))
