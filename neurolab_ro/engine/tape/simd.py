"""Vectors: as many numbers as two of the processor's registers hold, on which it works all at once.

Left to itself, the compiler turns a loop over numbers into a loop over vectors, with several copies of it for
the cases that may arise. That takes long to compile, and is slow on short arrays. The tape's kernel therefore
names its vectors. They have the operators + − * / < <= == and abs. A comparison gives ones and zeros.

`memory` is always an `unchecked` array. A load may run past the end of the numbers that are wanted, so a
tape's memory has room to spare. A store changes only `count` numbers.
"""

import operator
from typing import Any

import numba
import numpy as np
from llvmlite import binding, ir
from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import register_model

from neurolab_ro.engine.primitives import BITS_PER_BYTE, primitive

Vector = Any
Tile = Any
"""A tile is `TILE_ROWS` vectors, which stay in registers while a matrix product is summed into them."""


def _has_wide_registers() -> bool:
    features = numba.config.CPU_FEATURES  # type: ignore[attr-defined]
    if features is None:
        features = binding.get_host_cpu_features().flatten()
    return "+avx512f" in features


VECTOR_BYTES = 128 if _has_wide_registers() else 64
TILE_ROWS = 8 if _has_wide_registers() else 4
"""A tile takes half of the processor's registers."""
SQUARE = 8
"""A matrix is transposed in squares with so many rows and columns."""
COLUMNS = 3
"""A table of offsets has a column for the result, and one for each of two operands."""

_INT32 = ir.IntType(32)
_INT64 = ir.IntType(64)
_MAY_FUSE = ("contract",)
"""This lets a product and a sum become one instruction."""


class VectorType(types.Type):
    """numba's name for a vector of float32 or float64."""

    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.width = VECTOR_BYTES * BITS_PER_BYTE // dtype.bitwidth
        super().__init__(f"Vector({dtype})")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: VectorType) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.width))


def _repeat(builder: Any, value: Any, width: int) -> Any:
    """Emit a vector that holds one value in every place."""
    first = builder.insert_element(ir.VectorType(value.type, width)(ir.Undefined), value, _INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT32, width)(None))


def _as_vector(context: Any, builder: Any, value: Any, value_type: Any, vector: VectorType) -> Any:
    if isinstance(value_type, VectorType):
        return value
    return _repeat(builder, context.cast(builder, value, value_type, vector.dtype), vector.width)


def _intrinsic(builder: Any, name: str, result_type: Any, *arguments: Any) -> Any:
    """Emit a call to one of LLVM's own functions. In its name, {} stands for the first argument's type."""
    vector = next(argument.type for argument in arguments if isinstance(argument.type, ir.VectorType))
    full_name = name.format(f"v{vector.count}{vector.element.intrinsic_name}")
    function_type = ir.FunctionType(result_type, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, function_type, full_name), arguments)


def _address(builder: Any, memory: Any, at: Any, width: int) -> Any:
    return builder.bitcast(builder.gep(memory, [at]), ir.VectorType(memory.type.pointee, width).as_pointer())


def _load(builder: Any, memory: Any, at: Any, width: int) -> Any:
    return builder.load(_address(builder, memory, at, width), align=1)


def _first_places(builder: Any, count: Any, width: int) -> Any:
    """Emit flags that are true in the first `count` places."""
    places = ir.VectorType(_INT32, width)(list(range(width)))
    return builder.icmp_signed("<", places, _repeat(builder, builder.trunc(count, _INT32), width))


def _define_operator(function: Any, emit: Any) -> None:
    """Give vectors an operator. One of its two operands may be a single number."""

    class Typing(AbstractTemplate):
        def generic(self, arguments: Any, keywords: Any) -> Any:
            vectors = [argument for argument in arguments if isinstance(argument, VectorType)]
            return vectors[0](*map(types.unliteral, arguments)) if vectors else None

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pairs = zip(arguments, signature.args, strict=True)
        return emit(builder, *(_as_vector(context, builder, *pair, signature.return_type) for pair in pairs))

    infer_global(function)(Typing)
    for operands in [
        (VectorType,),
        (VectorType, VectorType),
        (VectorType, types.Number),
        (types.Number, VectorType),
    ]:
        lower_builtin(function, *operands)(generate)


def _comparison(sign: str) -> Any:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(sign, a, b), a.type(1.0), a.type(0.0))


_define_operator(operator.add, lambda builder, a, b: builder.fadd(a, b, flags=_MAY_FUSE))
_define_operator(operator.sub, lambda builder, a, b: builder.fsub(a, b, flags=_MAY_FUSE))
_define_operator(operator.mul, lambda builder, a, b: builder.fmul(a, b, flags=_MAY_FUSE))
_define_operator(operator.truediv, lambda builder, a, b: builder.fdiv(a, b, flags=_MAY_FUSE))
_define_operator(operator.lt, _comparison("<"))
_define_operator(operator.le, _comparison("<="))
_define_operator(operator.eq, _comparison("=="))
_define_operator(abs, lambda builder, a: _intrinsic(builder, "llvm.fabs.{}", a.type, a))


def _applying(name: str) -> Any:
    return lambda context, builder, signature, vectors: _intrinsic(builder, name, vectors[0].type, *vectors)


@primitive(lambda vector: vector, _applying("llvm.sqrt.{}"))
def sqrt(vector: Vector) -> Vector:
    return np.sqrt(vector)


@primitive(lambda vector: vector, _applying("llvm.floor.{}"))
def floor(vector: Vector) -> Vector:
    return np.floor(vector)


def _vector_of(memory: Any, *others: Any) -> VectorType:
    return VectorType(memory.dtype)


def _nothing(*arguments: Any) -> Any:
    return types.none


def _generate_width(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _INT64(_vector_of(*signature.args).width)


@primitive(lambda memory: types.int64, _generate_width)
def vector_width(memory: Any) -> int:
    """Return how many numbers of this memory's type a vector holds."""
    return int(VECTOR_BYTES // memory.itemsize)


def _generate_load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    memory, at = arguments
    return _load(builder, memory, at, signature.return_type.width)


@primitive(_vector_of, _generate_load)
def load(memory: Any, at: int) -> Vector:
    """Return the vector of the numbers that begin at this position."""
    return memory[at : at + vector_width(memory)].copy()


def _generate_load_one(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    memory, at = arguments
    return _repeat(builder, builder.load(builder.gep(memory, [at])), signature.return_type.width)


@primitive(_vector_of, _generate_load_one)
def load_one(memory: Any, at: int) -> Vector:
    """Return a vector that holds the number at this position in every place."""
    return np.full(vector_width(memory), memory[at])


def _generate_store(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    memory, at, vector, count = arguments
    width = vector.type.count
    address = _address(builder, memory, at, width)
    with builder.if_else(builder.icmp_signed(">=", count, _INT64(width)), likely=True) as (whole, partly):
        with whole:
            builder.store(vector, address, align=1)
        with partly:
            flags = _first_places(builder, count, width)
            _intrinsic(builder, "llvm.masked.store.{}.p0", ir.VoidType(), vector, address, _INT32(1), flags)
    return context.get_dummy_value()


@primitive(_nothing, _generate_store)
def store(memory: Any, at: int, vector: Vector, count: int) -> None:
    """Write the first `count` numbers of a vector, or all if it has no more."""
    written = vector[:count]
    memory[at : at + len(written)] = written


def _generate_total(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    vector, count = arguments
    width = vector.type.count
    terms = builder.select(_first_places(builder, count, width), vector, vector.type(0.0))
    while width > 1:
        width //= 2
        halves = [ir.VectorType(_INT32, width)(list(range(start, start + width))) for start in (0, width)]
        terms = builder.fadd(*(builder.shuffle_vector(terms, terms, half) for half in halves))
    return builder.extract_element(terms, _INT32(0))


@primitive(lambda vector, count: vector.dtype, _generate_total)
def total(vector: Vector, count: int) -> Any:
    """Return the sum of the first `count` numbers of a vector."""
    return vector[:count].sum()


def _generate_where(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    pairs = zip(arguments, signature.args, strict=True)
    condition, chosen, otherwise = (
        _as_vector(context, builder, *pair, signature.return_type) for pair in pairs
    )
    return builder.select(builder.fcmp_unordered("!=", condition, condition.type(0.0)), chosen, otherwise)


@primitive(lambda condition, chosen, otherwise: condition, _generate_where)
def where(condition: Vector, chosen: Any, otherwise: Any) -> Vector:
    """Return `chosen` in the places where the condition is not zero, and `otherwise` in the others."""
    return np.where(condition, chosen, otherwise)


def _generate_largest_exponent(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return ir.DoubleType()(np.finfo(str(signature.args[0].dtype)).maxexp - 1)


@primitive(lambda vector: types.float64, _generate_largest_exponent)
def largest_exponent(vector: Vector) -> float:
    """Return the largest whole number k for which 2ᵏ is finite in this vector's type."""
    return float(np.finfo(vector.dtype).maxexp - 1)


def _generate_power_of_two(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    # Adding 2^(bits of the fraction) leaves a whole number in the lowest bits, to be shifted into the
    # exponent.
    [k] = arguments
    limits = np.finfo(str(signature.return_type.dtype))
    whole_numbers = ir.VectorType(ir.IntType(limits.bits), k.type.count)
    biased = builder.fadd(k, k.type(float(2**limits.nmant + limits.maxexp - 1)))
    bits = builder.shl(builder.bitcast(biased, whole_numbers), whole_numbers(int(limits.nmant)))
    return builder.bitcast(bits, k.type)


@primitive(lambda k: k, _generate_power_of_two)
def power_of_two(k: Vector) -> Vector:
    """Return 2ᵏ for a whole number k, from −`largest_exponent`, which gives 0, to the first infinite one."""
    return np.where(k <= -largest_exponent(k), 0, np.exp2(k))


def _tile_of(memory: Any) -> Any:
    return types.UniTuple(VectorType(memory.dtype), TILE_ROWS)


def _generate_zero_tile(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return context.get_constant_null(signature.return_type)


@primitive(_tile_of, _generate_zero_tile)
def zero_tile(memory: Any) -> Tile:
    """Return a tile of zeros."""
    return np.zeros((TILE_ROWS, vector_width(memory)), memory.dtype)


def _products(one_number_a_row: bool) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        tile, memory, start, tables, rows, b = arguments
        for row in range(TILE_ROWS):
            offset = builder.load(builder.gep(tables, [builder.add(rows, _INT64(row * COLUMNS + 1))]))
            row_start = builder.gep(memory, [builder.sext(offset, _INT64)])
            if one_number_a_row:
                a = _repeat(builder, builder.load(builder.gep(row_start, [start])), b.type.count)
            else:
                a = _load(builder, row_start, start, b.type.count)
            product = builder.fmul(a, b, flags=_MAY_FUSE)
            sums = builder.fadd(builder.extract_value(tile, row), product, flags=_MAY_FUSE)
            tile = builder.insert_value(tile, sums, row)
        return tile

    return generate


def _row_starts(start: int, tables: Any, rows: int) -> Any:
    return start + tables[rows + 1 : rows + TILE_ROWS * COLUMNS : COLUMNS, None]


@primitive(lambda tile, *others: tile, _products(one_number_a_row=True))
def add_multiples(tile: Tile, memory: Any, start: int, tables: Any, rows: int, b: Vector) -> Tile:
    """Add a multiple of b to each row of a tile.

    Each row's factor lies at `start` plus an offset, which is in the second column of the table at `rows`.
    """
    return tile + memory[_row_starts(start, tables, rows)] * b


@primitive(lambda tile, *others: tile, _products(one_number_a_row=False))
def add_products(tile: Tile, memory: Any, start: int, tables: Any, rows: int, b: Vector) -> Tile:
    """Do what `add_multiples` does, but with a whole vector of factors for each row."""
    return tile + memory[_row_starts(start, tables, rows) + np.arange(len(b))] * b


def _generate_store_tile(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    memory, at, tile = arguments
    width = tile.type.element.count
    for row in range(TILE_ROWS):
        builder.store(
            builder.extract_value(tile, row),
            _address(builder, memory, builder.add(at, _INT64(row * width)), width),
            align=1,
        )
    return context.get_dummy_value()


@primitive(_nothing, _generate_store_tile)
def store_tile(memory: Any, at: int, tile: Tile) -> None:
    """Write a tile's rows one after another."""
    memory[at : at + tile.size] = tile.ravel()


def _generate_transpose(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    memory, source, source_stride, target, target_stride = arguments
    rows = []
    for row in range(SQUARE):
        rows.append(
            _load(builder, memory, builder.add(source, builder.mul(source_stride, _INT64(row))), SQUARE)
        )
    # Interleaving each row of the upper half with one of the lower half, log₂ n times over, transposes them.
    half = SQUARE // 2
    interleaved = [place // 2 + place % 2 * SQUARE for place in range(2 * SQUARE)]
    orders = [ir.VectorType(_INT32, SQUARE)(part) for part in (interleaved[:SQUARE], interleaved[SQUARE:])]
    for _ in range(half.bit_length()):
        rows = [
            builder.shuffle_vector(rows[k], rows[k + half], order) for k in range(half) for order in orders
        ]
    for row in range(SQUARE):
        at = builder.add(target, builder.mul(target_stride, _INT64(row)))
        builder.store(rows[row], _address(builder, memory, at, SQUARE), align=1)
    return context.get_dummy_value()


@primitive(_nothing, _generate_transpose)
def transpose_square(memory: Any, source: int, source_stride: int, target: int, target_stride: int) -> None:
    """Copy a square of numbers so that its rows become columns. A stride is the distance between two rows."""
    places = np.arange(SQUARE)
    memory[target + places[:, None] + target_stride * places] = memory[
        source + source_stride * places[:, None] + places
    ]
