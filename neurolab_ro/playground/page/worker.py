"""A thread for each open view, so that one tab's long work never holds up another."""

import atexit
import threading
from collections import deque
from collections.abc import Callable
from time import monotonic

from numba.core.event import Event, Listener, register

THREAD_NAME = "playground view"
SECONDS_AT_EXIT = 3
"""At its exit, the program waits this long for the views. A student's part may never end."""


class Worker:
    """Runs actions in the order of their arrival, and calls `finish` whenever none is left."""

    def __init__(self, finish: Callable[[], None]) -> None:
        self.is_busy = False
        self._finish = finish
        self._actions: deque[Callable[[], None]] = deque()
        self._lock = threading.Lock()
        self._began = monotonic()

    def submit(self, action: Callable[[], None]) -> None:
        """Add an action to the queue, and return at once."""
        with self._lock:
            self._actions.append(action)
            if not self.is_busy:
                self.is_busy = True
                self._began = monotonic()
                # A daemon thread does not keep the program alive after Ctrl+C.
                threading.Thread(target=self._work, name=THREAD_NAME, daemon=True).start()

    def seconds_at_work(self) -> float:
        """Return how long the present actions have taken so far."""
        return monotonic() - self._began if self.is_busy else 0

    def _work(self) -> None:
        while True:
            while self._actions:
                action = self._actions.popleft()
                action()
            self._finish()
            with self._lock:
                self._began = monotonic()
                if not self._actions:
                    self.is_busy = False
                    return


@atexit.register
def _let_workers_finish() -> None:
    """Wait a little for work that is under way. Python aborts if it ends a thread that is in matplotlib."""
    deadline = monotonic() + SECONDS_AT_EXIT
    for thread in threading.enumerate():
        if thread.name == THREAD_NAME:
            thread.join(max(deadline - monotonic(), 0))


class CompilationWatch(Listener):
    """Knows whether numba is compiling. It compiles for one thread at a time, and the others wait."""

    depth = 0

    def on_start(self, event: Event) -> None:
        self.depth += 1

    def on_end(self, event: Event) -> None:
        self.depth -= 1


COMPILATION = CompilationWatch()
register("numba:compile", COMPILATION)
