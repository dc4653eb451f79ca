"""A progress bar that appears only once the work turns out to be long.

It is shown in a terminal and in a notebook, and never in a pipe or a log file.
"""

import sys
from collections.abc import Iterable, Iterator
from time import perf_counter
from typing import Any, Self, TypeVar

from neurolab_ro.utils.notebooks import in_notebook

Item = TypeVar("Item")

QUIET_SECONDS = 2.0
"""Work that ends sooner than this needs no bar."""
SECONDS_BETWEEN_DRAWINGS = 0.3
"""Drawing more often would slow a loop of short steps."""
LONG_STEP_SECONDS = QUIET_SECONDS
"""A step that takes longer than this shows its own progress."""


class Progress:
    """A context in which `advance` is called after each of `total` steps."""

    def __init__(self, title: str, total: int, unit: str, shown: bool = True) -> None:
        self.bar: Any = None
        self._last_shown = perf_counter()
        if shown and _is_watched():
            from tqdm import tqdm  # tqdm.auto would make widgets, even for a bar that never shows.

            self.bar = tqdm(
                desc=title,
                total=total,
                unit=unit,
                leave=False,
                delay=QUIET_SECONDS,
                mininterval=SECONDS_BETWEEN_DRAWINGS,
            )

    def advance(self, **figures: float) -> None:
        """Count one step. The figures, such as the loss, are shown beside the bar."""
        if self.bar is None:
            return
        self._last_shown = perf_counter()
        was_drawn = self.bar.update()
        if was_drawn and figures:
            self.bar.set_postfix(figures)

    def show_share(self, share: float) -> None:
        """Show how much of the present step is done, once that step has taken long."""
        if self.bar is not None and perf_counter() - self._last_shown > LONG_STEP_SECONDS:
            self._last_shown = perf_counter()
            self.bar.update(0)  # This lets a bar appear that has not been drawn yet.
            self.bar.set_postfix_str(f"{share:.0%} of this {self.bar.unit}")

    def over(self, items: Iterable[Item]) -> Iterator[Item]:
        """Yield the items, and count each as a step."""
        for item in items:
            yield item
            self.advance()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self.bar is not None:
            self.bar.close()


def _is_watched() -> bool:
    """Tell whether the standard error stream is a terminal, or the code runs in a notebook's kernel."""
    if in_notebook():
        return True
    return sys.stderr is not None and sys.stderr.isatty()
