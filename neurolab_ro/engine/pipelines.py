"""The passes by which numba compiles a part. A user's function goes through two more than the library's own.

Those two make a user's function compute what Python would, or raise an error. They edit numba's intermediate
representation. There a function is a set of numbered *blocks*, each a list of statements with no branch in
between, and each statement assigns the result of one operation to one variable.
"""

import gc
import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numba.core import ir, types
from numba.core.analysis import compute_cfg_from_blocks, compute_use_defs
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.errors import TypingError
from numba.core.ir_utils import build_definitions, replace_vars_stmt
from numba.core.typed_passes import type_inference_stage
from numba.core.untyped_passes import LiteralPropagationSubPipelinePass, LiteralUnroll
from numba.extending import register_jitable

from neurolab_ro.engine import guards
from neurolab_ro.engine.refusals import refuse_names, refuse_operation

Guard = Callable[..., Any]

POWERS = (operator.pow, pow, np.power)
CONVERSIONS_TO_INTEGER = (int, round, math.floor, math.ceil, math.trunc)
INTEGER_GUARDS: dict[Any, Guard] = {
    operator.add: guards.check_sum,
    operator.sub: guards.check_difference,
    operator.mul: guards.check_product,
    operator.truediv: guards.check_division,
    operator.floordiv: guards.check_division,
    operator.mod: guards.check_division,
    divmod: guards.check_division,
    operator.lshift: guards.check_left_shift,
    operator.rshift: guards.check_right_shift,
}
"""For each operation on two whole numbers, this gives the check that runs before it."""


class Operation(NamedTuple):
    """The function that a statement applies, such as `operator.add`, and the variables that it applies to."""

    function: Any
    operands: list[Any]


class LoopCompiler(Compiler):
    """Compiles a whole loop, with Python's garbage collector paused.

    Compiling makes so many small objects that the collector would search all of memory several times.
    """

    def compile_extra(self, func: Any) -> Any:
        was_enabled = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(func)
        finally:
            if was_enabled:
                gc.enable()


class LibraryCompiler(Compiler):
    """Compiles a part without optimising it, since that is done once, for the whole loop that calls it.

    numba has no option for that. Should it rename the method replaced here, compiling is merely slower.
    """

    def define_pipelines(self) -> Any:
        state: Any = self.state
        state.library = state.targetctx.codegen().create_library(state.func_id.func_qualname)
        state.library._optimize_final_module = lambda: None
        if not state.flags.boundscheck and hasattr(state.library, "_shared_module"):
            state.library._optimize_final_module = partial(_keep_only_for_inlining, state.library)
        return super().define_pipelines()


def _keep_only_for_inlining(library: Any) -> None:
    """Set a part's code aside for the loops that call it, and make no machine code for the part itself."""
    library._shared_module = library._final_module.clone()
    for function in library._shared_module.functions:
        if not function.is_declaration and function.linkage.name == "external":
            function.linkage = "linkonce_odr"
    for function in library._final_module.functions:
        if not function.is_declaration:
            function.linkage = "available_externally"


class UserCompiler(LibraryCompiler):
    """Compiles a user's function in the same way, and adds the guards that keep it to Python's meaning."""

    def define_pipelines(self) -> Any:
        """Return numba's usual list of passes, with the two guarding ones put in."""
        [pipeline] = super().define_pipelines()
        pipeline.add_pass_after(GuardVariables, LiteralUnroll)
        pipeline.add_pass_after(GuardIntegers, LiteralPropagationSubPipelinePass)
        pipeline.finalize()
        return [pipeline]


@register_pass(mutates_CFG=False, analysis_only=False)
class GuardVariables(FunctionPass):
    """Raises an error where a variable is read before it is set. numba by itself would read it as 0.

    Each variable at risk gets a flag, which starts as False, is set with the variable, and is tested before
    every read. Since this pass runs first, it also refuses the names that no part may use.
    """

    _name = "neurolab_ro_guard_variables"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        """Add the flags, and tell numba whether the function has changed."""
        blocks = state.func_ir.blocks
        refuse_names(blocks)
        first_block = blocks[min(blocks)]
        flags = {}
        for name in sorted(_possibly_unset(blocks)):
            flags[name] = first_block.scope.make_temp(first_block.loc)
        for block in blocks.values():
            body = []
            for statement in block.body:
                body.extend(_with_flags(statement, flags, block.scope))
            block.body = body
        clear_flags = [_assign_constant(flag, False) for flag in flags.values()]
        first_block.body = clear_flags + first_block.body
        state.func_ir._definitions = build_definitions(blocks)
        return len(flags) > 0


def _possibly_unset(blocks: dict[int, Any]) -> set[str]:
    """Return the variables that some block reads, although no block that always runs before it sets them."""
    dominators = compute_cfg_from_blocks(blocks).dominators()  # These are the blocks on every path to each.
    uses_and_definitions = compute_use_defs(blocks)
    at_risk = set()
    for label, always_before in dominators.items():
        surely_set = set()
        for earlier_label in always_before - {label}:
            surely_set |= uses_and_definitions.defmap[earlier_label]
        at_risk |= uses_and_definitions.usemap[label] - surely_set
    return {name for name in at_risk if not name.startswith("$")}  # numba's own temporaries begin with $.


def _with_flags(statement: Any, flags: dict[str, Any], scope: Any) -> list[Any]:
    """Return the statement, after tests of the flags of what it reads, and then set its target's flag."""
    target = statement.target if isinstance(statement, ir.Assign) else None
    statements = []
    for variable in statement.list_vars():
        if variable.name in flags and variable is not target:
            statements.extend(_call(_check_is_set, [flags[variable.name]], scope, statement.loc))
    statements.append(statement)
    if target is not None and target.name in flags:
        statements.append(_assign_constant(flags[target.name], True))
    return statements


@register_jitable
def _check_is_set(is_set: bool) -> None:
    if not is_set:
        raise UnboundLocalError("A variable is read before it was set. Give it a value on every branch")


@register_pass(mutates_CFG=False, analysis_only=False)
class GuardIntegers(FunctionPass):
    """Puts a check before each operation on whole numbers. Arithmetic on floats is left as it is."""

    _name = "neurolab_ro_guard_integers"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        """Add the checks, and tell numba that the function has changed."""
        blocks = state.func_ir.blocks
        for block in blocks.values():
            for statement in block.find_insts(ir.Assign):
                _refuse_huge_constant(statement)
        variable_types = _infer_types(state)
        for block in blocks.values():
            body = []
            for statement in block.body:
                body.extend(_with_integer_guard(statement, variable_types, block.scope))
            block.body = body
        state.func_ir._definitions = build_definitions(blocks)
        _use_integer_powers_if_needed(state)
        return True


def _infer_types(state: Any) -> Any:
    """Return the type of each variable, by name."""
    return type_inference_stage(state.typingctx, state.targetctx, state.func_ir, state.args, None).typemap


def _refuse_huge_constant(statement: Any) -> None:
    """Refuse a statement that loads a whole number of more than 64 bits."""
    if isinstance(statement.value, ir.Const | ir.Global | ir.FreeVar):
        value = statement.value.value
        if isinstance(value, int) and abs(value) >= guards.INTEGER_LIMIT:
            raise TypingError(
                "This whole number exceeds 64 bits. Write it as a float, as 1e20.", statement.loc
            )


def _use_integer_powers_if_needed(state: Any) -> None:
    """Make the powers whole numbers again if the function cannot compile with floats, as in range(2 ** k)."""
    float_powers = []
    for block in state.func_ir.blocks.values():
        for statement in block.find_insts(ir.Assign):
            if isinstance(statement.value, ir.Global) and statement.value.value is guards.float_power:
                float_powers.append(statement.value)
    if not float_powers:
        return
    try:
        _infer_types(state)
    except TypingError:
        for power in float_powers:
            power.value = guards.integer_power


def _with_integer_guard(statement: Any, variable_types: Any, scope: Any) -> list[Any]:
    """Return the statements that take the place of this one: usually a check, and then the statement."""
    operation = _operation_of(statement, variable_types)
    if operation is None:
        return [statement]
    function, operands = operation
    operand_types = [variable_types[operand.name] for operand in operands]
    refuse_operation(function, operand_types, statement.loc)

    if function in POWERS and len(operands) == 2:
        return _guard_power(statement, operation, operand_types, scope)
    is_one_float = len(operands) == 1 and isinstance(operand_types[0], types.Float)
    are_two_integers = len(operands) == 2 and all(map(_is_integer, operand_types))
    if is_one_float and function in CONVERSIONS_TO_INTEGER:
        check = guards.check_conversion
    elif are_two_integers and function in INTEGER_GUARDS:
        check = INTEGER_GUARDS[function]
    else:
        return [statement]
    return [*_call(check, operands, scope, statement.loc), statement]


def _guard_power(statement: Any, operation: Operation, operand_types: list[Any], scope: Any) -> list[Any]:
    """Return the statements that take the place of base ** exponent."""
    base_type, exponent_type = operand_types
    if _is_integer(base_type) and _is_integer(exponent_type):
        # In Python a negative exponent gives a float. So the result is one, unless that case is ruled out.
        is_constant = isinstance(exponent_type, types.IntegerLiteral)
        stays_whole = (is_constant and exponent_type.literal_value >= 0) or operation.function is np.power
        power = guards.integer_power if stays_whole else guards.float_power
        return _call(power, operation.operands, scope, statement.loc, statement.target)
    if _holds_integers(base_type) and _holds_integers(exponent_type):
        # numba fuses an array expression into one loop, so the exponent must pass through its check.
        check = guards.non_negative_exponent if _is_integer(exponent_type) else guards.non_negative_exponents
        exponent = operation.operands[1]
        checked_exponent = scope.make_temp(statement.loc)
        replace_vars_stmt(statement, {exponent.name: checked_exponent})
        return [*_call(check, [exponent], scope, statement.loc, checked_exponent), statement]
    return [statement]


def _operation_of(statement: Any, variable_types: Any) -> Operation | None:
    """Return the operator or the built-in function that a statement applies, or None if it applies none."""
    if not isinstance(statement, ir.Assign) or not isinstance(statement.value, ir.Expr):
        return None
    expression = statement.value
    match expression.op:
        case "binop":
            return Operation(expression.fn, [expression.lhs, expression.rhs])
        case "inplace_binop":
            return Operation(expression.immutable_fn, [expression.lhs, expression.rhs])
        case "unary":
            return Operation(expression.fn, [expression.value])
        case "call":
            function_type = variable_types[expression.func.name]
            if isinstance(function_type, types.Function):
                return Operation(function_type.typing_key, list(expression.args))
    return None


def _is_integer(numba_type: Any) -> bool:
    return isinstance(numba_type, types.Integer | types.Boolean)


def _holds_integers(numba_type: Any) -> bool:
    """Tell whether a type is a whole number, or an array of them."""
    if isinstance(numba_type, types.Array):
        return _is_integer(numba_type.dtype)
    return _is_integer(numba_type)


def _assign_constant(variable: Any, value: bool) -> Any:
    """Return the statement `variable = value`."""
    return ir.Assign(ir.Const(value, variable.loc), variable, variable.loc)


def _call(function: Guard, arguments: list[Any], scope: Any, location: Any, result: Any = None) -> list[Any]:
    """Return the two statements that load a function and call it. Its value goes to `result`, if given."""
    loaded = scope.make_temp(location)
    if result is None:
        result = scope.make_temp(location)
    return [
        ir.Assign(ir.Global(function.__name__, function, location), loaded, location),
        ir.Assign(ir.Expr.call(loaded, arguments, (), location), result, location),
    ]
