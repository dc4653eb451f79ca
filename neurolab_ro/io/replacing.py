"""Writing a file so that a failure halfway never destroys the one that it replaces."""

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
"""What `open` asks for a new file. The user's umask narrows it."""


@contextmanager
def replacing(path: FilePath) -> Iterator[IO[bytes]]:
    """A new file that takes the place of `path` only once it is complete and on the disk.

    It keeps the permissions of the file that it replaces. A read-only file is never replaced.
    """
    path = Path(path).resolve()
    exists = path.exists()
    if not path.parent.is_dir() or (exists and not path.is_file()):
        raise InputError(f"Cannot write {path}: name an ordinary file in a folder that exists.")
    old = path.stat() if exists else None
    # The system lets an administrator write to any file, so the mode is consulted too.
    if old and not (old.st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise InputError(f"{path} is read-only, so it was kept. Choose another name, or make it writable.")
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    create = partial(os.open, mode=PRIVATE_MODE if old else USUAL_MODE)
    try:
        with open(draft, "xb", opener=create) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if old:
            _copy_permissions(old, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _copy_permissions(old: os.stat_result, draft: Path) -> None:
    """Give the draft the old file's mode and, as far as this user may, its group and owner."""
    if hasattr(os, "chown"):  # Windows has no such owners
        with suppress(OSError):
            os.chown(draft, -1, old.st_gid)
            os.chown(draft, old.st_uid, -1)
    mode = stat.S_IMODE(old.st_mode)
    if draft.stat().st_gid != old.st_gid:
        mode &= ~stat.S_IRWXG  # those rights were given to another group
    with suppress(PermissionError):  # a memory stick may have no modes
        draft.chmod(mode)
