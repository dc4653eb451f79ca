"""The steps by which numba compiles a part: those for the library's parts, and two more for a user's.

The two further steps make a user's function compute what Python would, or raise an error. They edit numba's
intermediate representation, in which each statement assigns one operation to one variable.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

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
CONVERSIONS = (int, round, math.floor, math.ceil, math.trunc)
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
"""For each operation on two whole numbers, the check that runs before it."""


class LibraryCompiler(Compiler):
    """Leaves a part to be optimised once, in its loop, and not again at every level of calls on the way.

    numba has no option for that. Should it rename the method replaced here, compiling is merely slower.
    """

    def define_pipelines(self) -> Any:
        state: Any = self.state
        state.library = state.targetctx.codegen().create_library(state.func_id.func_qualname)
        state.library._optimize_final_module = lambda: None
        return super().define_pipelines()


class UserCompiler(LibraryCompiler):
    """The same, with the guards that keep a function to Python's meaning."""

    def define_pipelines(self) -> Any:
        [pipeline] = super().define_pipelines()
        pipeline.add_pass_after(GuardVariables, LiteralUnroll)
        pipeline.add_pass_after(GuardIntegers, LiteralPropagationSubPipelinePass)
        pipeline.finalize()
        return [pipeline]


@register_pass(mutates_CFG=False, analysis_only=False)
class GuardVariables(FunctionPass):
    """numba reads a variable that was never set as 0. This gives it a flag, which is tested before a read.

    As the first step, it also refuses the names that no part may use.
    """

    _name = "neurolab_ro_guard_variables"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        blocks = state.func_ir.blocks
        refuse_names(blocks)
        entry = blocks[min(blocks)]
        flags = {name: entry.scope.make_temp(entry.loc) for name in sorted(_possibly_unset(blocks))}
        for block in blocks.values():
            body = []
            for statement in block.body:
                target = statement.target if isinstance(statement, ir.Assign) else None
                for variable in statement.list_vars():
                    if variable.name in flags and variable is not target:
                        body += _call(_check_is_set, [flags[variable.name]], block.scope, statement.loc)
                body.append(statement)
                if target is not None and target.name in flags:
                    body.append(_assign_constant(flags[target.name], True))
            block.body = body
        entry.body[:0] = [_assign_constant(flag, False) for flag in flags.values()]
        state.func_ir._definitions = build_definitions(blocks)
        return bool(flags)


def _possibly_unset(blocks: dict[int, Any]) -> set[str]:
    """The variables that some block reads, although no block that always runs before it sets them."""
    dominators = compute_cfg_from_blocks(blocks).dominators()
    variables = compute_use_defs(blocks)
    doubtful = set()
    for label, always_before in dominators.items():
        surely_set = set().union(*(variables.defmap[other] for other in always_before - {label}))
        doubtful |= variables.usemap[label] - surely_set
    return {name for name in doubtful if not name.startswith("$")}  # numba's own temporaries begin with $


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
        blocks = state.func_ir.blocks
        for block in blocks.values():
            for statement in block.find_insts(ir.Assign):
                _refuse_huge_constant(statement)
        variable_types = _infer_types(state)
        for block in blocks.values():
            guarded = [_guarded(statement, variable_types, block.scope) for statement in block.body]
            block.body = [statement for statements in guarded for statement in statements]
        state.func_ir._definitions = build_definitions(blocks)
        _keep_powers_whole_if_needed(state)
        return True


def _infer_types(state: Any) -> Any:
    return type_inference_stage(state.typingctx, state.targetctx, state.func_ir, state.args, None).typemap


def _refuse_huge_constant(statement: Any) -> None:
    if isinstance(statement.value, ir.Const | ir.Global | ir.FreeVar):
        value = statement.value.value
        if isinstance(value, int) and abs(value) >= guards.INTEGER_LIMIT:
            raise TypingError(
                "This whole number exceeds 64 bits. Write it as a float, as 1e20.", statement.loc
            )


def _keep_powers_whole_if_needed(state: Any) -> None:
    """A power that serves as an index, as in range(2 ** k), cannot be a float."""
    powers = [
        statement.value
        for block in state.func_ir.blocks.values()
        for statement in block.find_insts(ir.Assign)
        if isinstance(statement.value, ir.Global) and statement.value.value is guards.real_power
    ]
    if not powers:
        return
    try:
        _infer_types(state)
    except TypingError:
        for power in powers:
            power.value = guards.whole_power


def _guarded(statement: Any, variable_types: Any, scope: Any) -> list[Any]:
    """The statements that take the place of one."""
    if not isinstance(statement, ir.Assign) or not isinstance(statement.value, ir.Expr):
        return [statement]
    operation, operands = _operation(statement.value, variable_types)
    kinds = [variable_types[operand.name] for operand in operands]
    refuse_operation(operation, kinds, statement.loc)
    two_integers = len(kinds) == 2 and all(map(_is_integer, kinds))
    if operation in POWERS and two_integers:
        is_natural = isinstance(kinds[1], types.IntegerLiteral) and kinds[1].literal_value >= 0
        power = guards.whole_power if is_natural or operation is np.power else guards.real_power
        return _call(power, operands, scope, statement.loc, statement.target)
    if operation in POWERS and len(kinds) == 2 and all(map(_holds_integers, kinds)):
        # numba fuses an array expression into one loop, so the exponent must pass through its check.
        natural = guards.natural_exponent if _is_integer(kinds[1]) else guards.natural_exponents
        exponent = scope.make_temp(statement.loc)
        replace_vars_stmt(statement, {operands[1].name: exponent})
        return [*_call(natural, operands[1:], scope, statement.loc, exponent), statement]
    if operation in CONVERSIONS and len(kinds) == 1 and isinstance(kinds[0], types.Float):
        return [*_call(guards.check_conversion, operands, scope, statement.loc), statement]
    if two_integers and operation in INTEGER_GUARDS:
        return [*_call(INTEGER_GUARDS[operation], operands, scope, statement.loc), statement]
    return [statement]


def _operation(expression: Any, variable_types: Any) -> tuple[Any, list[Any]]:
    """The function that an expression applies, if it applies one, and its operands."""
    match expression.op:
        case "binop":
            return expression.fn, [expression.lhs, expression.rhs]
        case "inplace_binop":
            return expression.immutable_fn, [expression.lhs, expression.rhs]
        case "unary":
            return expression.fn, [expression.value]
        case "call" if isinstance(variable_types[expression.func.name], types.Function):
            return variable_types[expression.func.name].typing_key, list(expression.args)
    return None, []


def _is_integer(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Boolean)


def _holds_integers(kind: Any) -> bool:
    return _is_integer(kind.dtype if isinstance(kind, types.Array) else kind)


def _assign_constant(variable: Any, value: bool) -> Any:
    return ir.Assign(ir.Const(value, variable.loc), variable, variable.loc)


def _call(function: Guard, arguments: list[Any], scope: Any, location: Any, result: Any = None) -> list[Any]:
    """The two statements that load a function and call it."""
    loaded = scope.make_temp(location)
    if result is None:
        result = scope.make_temp(location)
    return [
        ir.Assign(ir.Global(function.__name__, function, location), loaded, location),
        ir.Assign(ir.Expr.call(loaded, arguments, (), location), result, location),
    ]
