"""One BLAS thread while the library computes.

On matrices of classroom size a second thread costs more than it gives, NumPy's and SciPy's pools compete
for the same cores, and results would depend on the machine. Cores are better spent on several fits at once.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import scipy.linalg  # noqa: F401  (loads SciPy's BLAS, so that the controller finds it)
from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_users = 0
_allowed: list[int] = []  # each pool's threads before the limit


@cache
def _pools() -> list[Any]:
    return ThreadpoolController().select(user_api="blas").lib_controllers


def _set(threads: list[int]) -> None:
    for pool, count in zip(_pools(), threads, strict=True):
        pool.set_num_threads(count)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is the whole process's, so the first caller in sets it and the last one out lifts it."""
    global _users
    with _lock:
        _users += 1
        if _users == 1:
            _allowed[:] = [pool.num_threads for pool in _pools()]
            _set([1] * len(_allowed))
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _set(_allowed)
