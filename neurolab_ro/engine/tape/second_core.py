"""Letting a second thread do one half of each large instruction.

Such an instruction is on the tape as two halves, which write different numbers. The interpreter *offers* the
second half, and runs the first. If the helper thread has not taken the offer by then, the interpreter runs
the second half too. So the results are the same to the last bit, whether a second core is free or not.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import Thread
from time import perf_counter
from typing import Any

import numpy as np

from neurolab_ro.engine.compilation import kernel
from neurolab_ro.engine.primitives import call_at, exchange, read_shared, unchecked, write_shared
from neurolab_ro.engine.subnormals import without_subnormals
from neurolab_ro.engine.tape.instructions import (
    CLOSED,
    IDLE,
    INSTRUCTION_NUMBER,
    OFFERED,
    SEED,
    STAGE,
    STATUS,
    TAKEN,
    TIME_STEP,
    Tape,
    new_mailbox,
)
from neurolab_ro.engine.tape.interpreter import interpreter_address
from neurolab_ro.engine.threads import may_use_a_second_core

CALLS_BETWEEN_TRIALS = 12
"""The slower way is tried again after so many calls, since the other core may have come free."""


def _help(own: Tape, interpreter: Any, mailbox: Any) -> None:
    """Run each half that is offered, until the mailbox is closed.

    `own` has one stage, and its own mailbox.
    """
    shared = unchecked(mailbox)
    stage = own.stages[0]
    while not read_shared(shared, CLOSED):
        if read_shared(shared, STATUS) == OFFERED and exchange(shared, STATUS, OFFERED, TAKEN):
            stage.start = shared[INSTRUCTION_NUMBER]
            stage.stop = stage.start + 1
            stage.time_step = shared[TIME_STEP]
            own.mailbox[STATUS] = OFFERED  # The interpreter runs a second half only if it can take the offer.
            call_at(interpreter, own, 0, 1, 1, shared[SEED])
            write_shared(shared, STATUS, IDLE)


@cache
def _compiled_help() -> Any:
    return kernel(_help)


class Pace:
    """The time that a row took lately, with a helper thread and without one.

    A helper does harm if the other core is busy, or lies far from this one's cache. So both ways are timed,
    and the faster is used.
    """

    def __init__(self) -> None:
        self._seconds = {True: 0.0, False: 0.0}
        self._calls = 0

    @contextmanager
    def running(self, tape: Tape, rows: int) -> Iterator[None]:
        """Return the context in which to run a tape that has halves on so many rows."""
        self._calls += 1
        is_helper_faster = self._seconds[True] <= self._seconds[False]
        uses_helper = not is_helper_faster if self._calls % CALLS_BETWEEN_TRIALS == 0 else is_helper_faster
        began = perf_counter()
        with _with_a_helper(tape) if uses_helper else without_subnormals(tape.memory.dtype):
            yield
        self._seconds[uses_helper] = (perf_counter() - began) / max(rows, 1)


def can_have_a_helper() -> bool:
    """Tell whether a second thread could run beside this one. In plain Python it could not."""
    return hasattr(_compiled_help(), "compile") and may_use_a_second_core()


@contextmanager
def _with_a_helper(tape: Tape) -> Iterator[None]:
    """Keep a thread watching the tape's mailbox, for as long as this context lasts."""
    dtype = tape.memory.dtype
    own = tape._replace(stages=np.zeros(1, STAGE), mailbox=new_mailbox())
    arguments = (own, interpreter_address(dtype), tape.mailbox)

    def run_helper() -> None:
        with without_subnormals(dtype):
            _compiled_help()(*arguments)

    tape.mailbox[CLOSED] = True
    run_helper()  # This returns at once. Any compiling is then done here, and not in the thread.
    tape.mailbox[CLOSED] = False
    helper = Thread(target=run_helper, daemon=True)
    try:
        helper.start()
        with without_subnormals(dtype):
            yield
    finally:
        tape.mailbox[CLOSED] = True
        helper.join()
