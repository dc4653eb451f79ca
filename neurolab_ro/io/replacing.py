"""This writes a file so that a failure halfway never destroys the one that it replaces."""

import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO

from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import FilePath

PRIVATE_MODE = 0o600
"""A draft that will replace a file is its owner's alone until it is complete."""
USUAL_MODE = 0o666
"""This is the mode that `open` asks for a new file. The user's umask narrows it."""
DRAFT_NAME_BYTES = 8
"""A draft's name holds this many random bytes, so that two programs do not choose the same one."""
UNCHANGED_ID = -1
"""Given this as the owner or the group, `os.chown` leaves that as it is."""


@contextmanager
def replacing(path: FilePath) -> Iterator[IO[bytes]]:
    """Open a draft to write to, which takes the place of `path` once it is complete and on the disk.

    It keeps the permissions of the file that it replaces. A read-only file is never replaced.
    """
    path = Path(path).resolve()
    _check_writable(path)
    old_status = path.stat() if path.exists() else None
    draft = path.with_name(f".{secrets.token_hex(DRAFT_NAME_BYTES)}.part")
    mode = USUAL_MODE if old_status is None else PRIVATE_MODE
    try:
        with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
            yield file
            flush_to_disk(file)
        if old_status is not None:
            _copy_permissions(old_status, draft)
        draft.replace(path)  # Renaming is a single step, so `path` is never half written.
    finally:
        draft.unlink(missing_ok=True)


def is_read_only(path: Path) -> bool:
    """Return whether a file or folder is protected. Its mode is read too, since root may write anywhere."""
    if not os.access(path, os.W_OK):
        return True
    owner_may_write = path.stat().st_mode & stat.S_IWUSR
    return not owner_may_write


def flush_to_disk(file: IO[bytes]) -> None:
    """Wait until what was written has left the buffers of both Python and the operating system."""
    file.flush()
    os.fsync(file.fileno())


def _check_writable(path: Path) -> None:
    """Refuse a path that is not an ordinary file in an existing folder, or that is read-only."""
    exists = path.exists()
    if not path.parent.is_dir() or (exists and not path.is_file()):
        raise InputError(f"Cannot write {path}: name an ordinary file in a folder that exists.")
    if exists and is_read_only(path):
        raise InputError(f"{path} is read-only, so it was kept. Choose another name, or make it writable.")


def _copy_permissions(old_status: os.stat_result, draft: Path) -> None:
    """Give the draft the old file's mode and, as far as this user may, its group and owner."""
    if hasattr(os, "chown"):  # Windows has no such owners.
        with suppress(OSError):
            os.chown(draft, UNCHANGED_ID, old_status.st_gid)
            os.chown(draft, old_status.st_uid, UNCHANGED_ID)
    mode = stat.S_IMODE(old_status.st_mode)
    if draft.stat().st_gid != old_status.st_gid:
        mode &= ~stat.S_IRWXG  # This clears the group's rights, which were given to another group.
    with suppress(PermissionError):  # A memory stick may have no modes.
        draft.chmod(mode)
