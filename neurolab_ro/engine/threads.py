"""One BLAS thread while the library computes.

On matrices of classroom size a second thread costs more than it gives, NumPy's and SciPy's pools compete
for the same cores, and results would depend on the machine. Cores are better spent on several fits at once.
Only a large tape takes a second core, in a way that changes no result.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import Any

import scipy.linalg  # noqa: F401  (loads SciPy's BLAS, so that the controller finds it)
from threadpoolctl import ThreadpoolController

SMALL_PRODUCT = 200_000
"""For fewer multiplications than this, BLAS starts no threads anyway."""

_lock = threading.Lock()
_users = 0
_allowed: list[int] = []
"""How many threads each pool had before the limit was set."""


@cache
def _pools() -> list[Any]:
    return ThreadpoolController().select(user_api="blas").lib_controllers


def _set_threads(threads: list[int]) -> None:
    for pool, count in zip(_pools(), threads, strict=True):
        pool.set_num_threads(count)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Limit BLAS to one thread. That holds for the process, so only the last caller to leave lifts it."""
    global _users
    with _lock:
        _users += 1
        if _users == 1:
            _allowed[:] = [pool.num_threads for pool in _pools()]
            _set_threads([1] * len(_allowed))
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _set_threads(_allowed)


def may_use_a_second_core() -> bool:
    """Tell whether there is a second core, and no limit on threads, such as joblib's workers have."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with _lock:
        allowed = list(_allowed) if _users else [pool.num_threads for pool in _pools()]
    return (
        (cores or 1) > 1
        and min(allowed, default=2) > 1
        and threading.current_thread() is threading.main_thread()
    )


def one_blas_thread_for(multiplications: int) -> AbstractContextManager[None]:
    """Limit BLAS to one thread, unless the work is so small that setting the limit would only cost time."""
    return one_blas_thread() if multiplications > SMALL_PRODUCT else nullcontext()
