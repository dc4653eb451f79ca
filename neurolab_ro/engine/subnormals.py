"""Treating the tiniest numbers as zero while a network of float32 trains.

A vanishing gradient, or a running mean that decays, soon falls below 10⁻³⁸. Such *subnormal* numbers take
some x86 processors a hundred times as long as others. They are far too small to change a weight.
"""

import platform
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types

from neurolab_ro.engine.compilation import kernel
from neurolab_ro.engine.primitives import primitive

FLUSH_TO_ZERO = 0x8040
"""These two bits of the processor's control register turn subnormal results and operands into zero."""
IS_X86 = platform.machine().lower() in ("x86_64", "amd64")


def _generate_exchange(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    word = ir.IntType(32)
    pointer = ir.IntType(8).as_pointer()
    slot = cgutils.alloca_once(builder, word)

    def call(name: str) -> None:
        function_type = ir.FunctionType(ir.VoidType(), [pointer])
        function = cgutils.get_or_insert_function(builder.module, function_type, name)
        builder.call(function, [builder.bitcast(slot, pointer)])

    call("llvm.x86.sse.stmxcsr")
    before = builder.load(slot)
    others = builder.and_(before, word(~FLUSH_TO_ZERO))
    builder.store(builder.or_(others, builder.trunc(arguments[0], word)), slot)
    call("llvm.x86.sse.ldmxcsr")
    return builder.zext(builder.and_(before, word(FLUSH_TO_ZERO)), arguments[0].type)


@primitive(lambda bits: types.int64, _generate_exchange)
def _exchange(bits: int) -> int:
    """Set the two bits for this thread, and return what they were. Plain Python leaves them alone."""
    return 0


@kernel
def _set_bits(bits: int) -> int:
    before: int = _exchange(bits)
    return before


@contextmanager
def _flushing() -> Iterator[None]:
    before = _set_bits(FLUSH_TO_ZERO)
    try:
        yield
    finally:
        _set_bits(before)


def without_subnormals(dtype: np.dtype) -> AbstractContextManager[None]:
    """Return a context in which subnormal numbers are zero, if they are slow in this type and processor."""
    return _flushing() if IS_X86 and dtype == np.float32 else nullcontext()
