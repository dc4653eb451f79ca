"""Functions that numba does not compile from their Python, since they stand for a few machine instructions.

The Python says what each one does, and is what runs when the compiler is turned off.
"""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AbstractTemplate, infer_global

from neurolab_ro.utils.types import Array, Function

BITS_PER_BYTE = 8
WORD_BYTES = 8

Generator = Callable[[Any, Any, Any, Any], Any]
"""Emits a primitive's machine code.

It is given numba's context, a builder, the signature and the arguments.
"""


def primitive(result_type: Function, generate: Generator) -> Callable[[Function], Function]:
    """Let compiled code call a function. `result_type` is given the types of its arguments."""

    def register(function: Function) -> Function:
        class Typing(AbstractTemplate):
            key = function

            def generic(self, arguments: Any, keywords: Any) -> Any:
                plain = [types.unliteral(argument) for argument in arguments]
                return result_type(*plain)(*plain)

        infer_global(function, types.Function(Typing))
        lower_builtin(function, types.VarArg(types.Any))(generate)
        # Every loop that calls the function is named after this, so an edit never meets a stale cache.
        vars(function)["machine_code"] = _digest_of_file(generate.__code__.co_filename)
        return function

    return register


@cache
def _digest_of_file(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def _start_of(context: Any, builder: Any, array_type: Any, array: Any) -> Any:
    return context.make_array(array_type)(context, builder, array).data


def _generate_unchecked(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _start_of(context, builder, signature.args[0], arguments[0])


@primitive(lambda array: types.CPointer(array.dtype), _generate_unchecked)
def unchecked(array: Any) -> Any:
    """Return a contiguous array as a bare pointer, which compiles quickly, and takes no negative index."""
    return array.reshape(-1)


def _generate_small(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    builder.function.attributes.add("optsize")
    return context.get_dummy_value()


@primitive(lambda: types.none, _generate_small)
def keep_loops_as_written() -> None:
    """Tell the compiler not to unroll or vectorise the loops of the calling kernel, which takes it long."""


def _choosing(sign: str) -> Generator:
    return lambda context, builder, signature, pair: builder.select(builder.icmp_signed(sign, *pair), *pair)


@primitive(lambda a, b: types.int64, _choosing("<"))
def smaller(a: int, b: int) -> int:
    """Return the smaller of two whole numbers. Python's `min` takes a hundred times as long to compile."""
    return min(a, b)


@primitive(lambda a, b: types.int64, _choosing(">"))
def larger(a: int, b: int) -> int:
    """Return the larger of two whole numbers."""
    return max(a, b)


def _generate_copy(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    source, source_start, target, target_start, count = arguments
    size = signature.args[0].dtype.bitwidth // BITS_PER_BYTE
    cgutils.raw_memcpy(
        builder, builder.gep(target, [target_start]), builder.gep(source, [source_start]), count, size
    )
    return context.get_dummy_value()


@primitive(lambda *arguments: types.none, _generate_copy)
def copy_run(source: Array, source_start: int, target: Array, target_start: int, count: int) -> None:
    """Copy so many numbers from one `unchecked` array to another of the same type."""
    target[target_start : target_start + count] = source[source_start : source_start + count]


def _generate_clear(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    target, start, count = arguments
    size = builder.mul(count, count.type(signature.args[0].dtype.bitwidth // BITS_PER_BYTE))
    cgutils.memset(builder, builder.gep(target, [start]), size, 0)
    return context.get_dummy_value()


@primitive(lambda *arguments: types.none, _generate_clear)
def clear_run(target: Array, start: int, count: int) -> None:
    """Set so many numbers of an `unchecked` array to zero."""
    target[start : start + count] = 0


def _generate_read(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    mailbox, at = arguments
    return builder.load_atomic(builder.gep(mailbox, [at]), "acquire", align=WORD_BYTES)


@primitive(lambda mailbox, at: types.int64, _generate_read)
def read_shared(mailbox: Any, at: int) -> int:
    """Read a whole number that another thread writes. All that it wrote before that is then visible too."""
    return int(mailbox[at])


def _generate_write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    mailbox, at, value = arguments
    builder.store_atomic(value, builder.gep(mailbox, [at]), "release", align=WORD_BYTES)
    return context.get_dummy_value()


@primitive(lambda *arguments: types.none, _generate_write)
def write_shared(mailbox: Any, at: int, value: int) -> None:
    """Write a whole number that another thread reads."""
    mailbox[at] = value


def _generate_exchange(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    mailbox, at, expected, value = arguments
    return builder.extract_value(builder.cmpxchg(builder.gep(mailbox, [at]), expected, value, "seq_cst"), 1)


@primitive(lambda *arguments: types.boolean, _generate_exchange)
def exchange(mailbox: Any, at: int, expected: int, value: int) -> bool:
    """Write a value if the entry holds the expected one, and tell whether it did.

    Only one thread can succeed.
    """
    was_expected = bool(mailbox[at] == expected)
    if was_expected:
        mailbox[at] = value
    return was_expected


def _generate_call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    argument_types = signature.args[1:]
    function_type = context.call_conv.get_function_type(types.float64, argument_types)
    function = builder.inttoptr(arguments[0], ir.PointerType(function_type))
    _, result = context.call_conv.call_function(
        builder, function, types.float64, argument_types, arguments[1:]
    )
    return result


@primitive(lambda *arguments: types.float64, _generate_call)
def call_at(address: Any, *arguments: Any) -> Any:
    """Call a kernel that returns a float, by the address that `address_of` gave for arguments of these types.

    A kernel that is called by name is compiled again inside every loop that calls it. This one is not.
    """
    return address(*arguments)


def address_of(compiled: Any, *examples: Any) -> Any:
    """Compile a kernel for arguments of the same types as these, and return what `call_at` needs."""
    if not hasattr(compiled, "compile"):
        return compiled
    signature = tuple(map(numba.typeof, examples))
    compiled.compile(signature)
    version = compiled.overloads[signature]
    assert version.signature.return_type == types.float64
    return version.library.get_pointer_to_function(version.fndesc.llvm_func_name)
