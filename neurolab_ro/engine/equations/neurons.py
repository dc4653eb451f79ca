"""Reading a neuron's function as equations, and finding its derivative from them.

A neuron is a function of one number, so it may use `if` and the module `math`. It is run once for each way
that its conditions can turn out, and the results are joined by `where`.
"""

import math
from functools import cache
from types import CellType, FunctionType, SimpleNamespace
from typing import Any

import numpy as np

from neurolab_ro.engine import exponential
from neurolab_ro.engine.digests import global_names
from neurolab_ro.engine.equations import operations
from neurolab_ro.engine.equations.derivatives import DERIVATIVES, differentiable_operands, partial_derivative
from neurolab_ro.engine.equations.graph import Node, Slope, computed, constant, in_order
from neurolab_ro.engine.equations.symbol import FUNCTIONS, Symbol, Unsupported, decide_branch
from neurolab_ro.engine.equations.tracing import as_result, leaf, run_equations
from neurolab_ro.engine.generated import argument_names, define
from neurolab_ro.engine.overriding import is_library_code
from neurolab_ro.utils.errors import EquationError
from neurolab_ro.utils.types import Function, Settings

MAX_CONDITIONS = 8
"""A neuron may test so many conditions in a row. One that tests more is probably in a loop."""

_NUMPY_NAMES = {"atan": "arctan", "pow": "power"}
"""The module `math` and NumPy have different names for these functions."""

SCALAR_CODE = {
    "copy": "{0}",
    "add": "{0} + {1}",
    "subtract": "{0} - {1}",
    "multiply": "{0} * {1}",
    "divide": "{0} / {1}",
    "power": "{0} ** {1}",
    "maximum": "{0} if {0} > {1} else {1}",
    "minimum": "{0} if {0} < {1} else {1}",
    "less": "1.0 if {0} < {1} else 0.0",
    "less_equal": "1.0 if {0} <= {1} else 0.0",
    "equal": "1.0 if {0} == {1} else 0.0",
    "where": "{1} if {0} != 0 else {2}",
    "without_gradient": "{0}",
    "neuron": "{1}",
    "expit": "fast_logistic({0})",
    "tanh": "fast_tanh({0})",
    "erf": "math.erf({0})",
}
"""The source text of each operation on single numbers. Any other is NumPy's function of the same name."""


def neuron_node(
    name: str, function: Function, derivative: Function | None, settings: Settings, v: Node, refusal: str
) -> Node:
    """Return the node of a neuron's outputs. `refusal` is the message for one that is flat everywhere."""
    y = trace_scalar_function(name, function, (Symbol(v), *settings))
    if derivative is None:
        slope = slope_of(name, y, v)
    else:
        y = _faster_form(y)
        slope = trace_scalar_function(name, derivative, (Symbol(v), Symbol(y), *settings))
    if y is v and slope is not None and slope.is_number(1):
        return v
    if y.shape != v.shape or y.operation == "view":
        y = computed("copy", [y], v.shape)
    return computed("neuron", [v, y], v.shape, Slope(name, slope, refusal))


def _faster_form(y: Node) -> Node:
    """Write "0 if v < 0 else v" as a maximum. That has the same values, though another slope at 0."""
    if y.operation != "where" or y.operands[0].operation != "less":
        return y
    condition, chosen, otherwise = y.operands
    smaller, larger = condition.operands
    if smaller is otherwise and larger.is_number(0) and chosen.is_number(0):
        return operations.elementwise("maximum", otherwise, chosen)
    return y


def trace_scalar_function(name: str, function: Function, arguments: tuple[Any, ...]) -> Node:
    """Return the node of a neuron's function, or of its derivative, applied to every number of an array."""
    for_symbols = _for_symbols(function, ())
    named = dict(zip(argument_names(function), arguments, strict=True))

    def explore(decisions: tuple[bool, ...]) -> Node:
        """Return the result, given the outcomes of the first few conditions."""
        conditions: list[Node] = []

        def decide(condition: Node) -> bool:
            conditions.append(condition)
            if len(conditions) > MAX_CONDITIONS:
                raise Unsupported(f"It tests more than {MAX_CONDITIONS} conditions in a row.")
            return decisions[len(conditions) - 1] if len(conditions) <= len(decisions) else True

        token = decide_branch.set(decide)
        try:
            result = as_result(name, run_equations(name, for_symbols, named)).node
        finally:
            decide_branch.reset(token)
        # Every undecided condition was taken as true. The other outcome of each is still to be explored.
        for k in reversed(range(len(decisions), len(conditions))):
            taken = decisions + (True,) * (k - len(decisions))
            result = operations.where(conditions[k], result, explore((*taken, False)))
        return result

    return explore(())


def _for_symbols(value: Any, callers: tuple[Function, ...]) -> Any:
    """Return what a neuron's function refers to, in a form that also accepts symbols."""
    if value is math:
        return _math_for_symbols()
    if getattr(value, "__module__", None) == "math":
        return getattr(_math_for_symbols(), value.__name__)
    if value is exponential.fast_tanh:
        return FUNCTIONS["tanh"]
    if value is exponential.fast_logistic:
        return FUNCTIONS["expit"]
    value = getattr(value, "py_func", value) if callable(value) else value  # It may be compiled by numba.
    if not isinstance(value, FunctionType) or value in callers or str(value.__module__).startswith("numpy"):
        return value
    callers = (*callers, value)
    names = [name for name in global_names(value.__code__) if name in value.__globals__]
    scope = {name: _for_symbols(value.__globals__[name], callers) for name in names}
    if not is_library_code(value.__code__):
        scope = {"float": _converter(float), "int": _converter(int)} | scope
    cells = tuple(CellType(_for_symbols(cell.cell_contents, callers)) for cell in value.__closure__ or ())
    copy = FunctionType(value.__code__, scope, value.__name__, value.__defaults__, cells)
    copy.__kwdefaults__ = value.__kwdefaults__
    return copy


def _converter(kind: type) -> Function:
    """Return a stand-in for `float` or `int` that also accepts a symbol."""
    return lambda value: value.astype(kind) if isinstance(value, Symbol) else kind(value)


def _logarithm(value: Any, base: Any = None) -> Any:
    return np.log(value) if base is None else np.log(value) / np.log(base)


@cache
def _math_for_symbols() -> SimpleNamespace:
    """Return a stand-in for the module `math`, whose functions also accept symbols where they can."""

    def accepting_symbols(original: Function, for_symbols: Function) -> Function:
        def apply(*values: Any) -> Any:
            has_symbols = any(isinstance(value, Symbol) for value in values)
            return for_symbols(*values) if has_symbols else original(*values)

        return apply

    members = dict(vars(math))
    for name, original in vars(math).items():
        numpy_name = _NUMPY_NAMES.get(name, name)
        if numpy_name in FUNCTIONS and name != "remainder":  # The two remainders are defined differently.
            members[name] = accepting_symbols(original, FUNCTIONS[numpy_name])
    members["log"] = accepting_symbols(math.log, _logarithm)
    return SimpleNamespace(**members)


def slope_of(name: str, y: Node, v: Node) -> Node | None:
    """Return the node of dy/dv, by the chain rule from v upward. Return None if y is flat everywhere."""
    slopes = {v: constant(1.0)}
    earlier = set(in_order([v]))
    for node in in_order([y]):
        if node in earlier:
            continue
        terms = []
        for position in differentiable_operands(node):
            if node.operands[position] in slopes:
                terms.append(_chain(_local_slope(name, node, position), slopes[node.operands[position]]))
        if terms:
            slopes[node] = terms[0] if len(terms) == 1 else operations.elementwise("add", *terms)
    return slopes.get(y)


def _local_slope(name: str, node: Node, position: int) -> Node:
    if node.operation == "neuron":
        slope: Node = node.detail.node or constant(0.0)
        return slope
    if node.operation not in DERIVATIVES:
        raise EquationError(f"{name} must be a function of one number, but it treats v as an array.")
    return partial_derivative(node, position)


def _chain(outer: Node, inner: Node) -> Node:
    """Multiply two slopes. Zero times infinity is zero here, as where exp overflows in 1/(1 + exp(v))."""
    product = operations.elementwise("multiply", outer, inner)
    if outer.operation == "constant" or inner.operation == "constant":
        return product
    for factor in (outer, inner):
        is_zero = operations.elementwise("equal", factor, constant(0.0))
        product = operations.where(is_zero, constant(0.0), product)
    return product


def derived_function(name: str, function: Function, settings: Settings) -> Function | None:
    """Return f′(v, y, *settings) as a function that can be compiled, or None if f is flat everywhere."""
    v = leaf("input", ())
    y = trace_scalar_function(name, function, (v, *settings))
    slope = slope_of(name, y, v.node)
    if slope is None:
        return None
    names = {y: "y", v.node: "v"}
    lines = []
    for node in in_order([slope]):
        if node in names:
            continue
        names[node] = f"term{len(names)}"
        lines.append(f"{names[node]} = {_scalar_code(name, node, names)}")
    lines.append(f"return {names[slope]}")
    return _compiled_form(tuple(lines), len(settings))


def _scalar_code(name: str, node: Node, names: dict[Node, str]) -> str:
    if node.shape:
        raise EquationError(f"{name} must be a function of one number, but it treats v as an array.")
    if node.operation == "constant":
        number = float(node.detail)
        return repr(number).replace("inf", "math.inf").replace("nan", "math.nan")
    template = SCALAR_CODE.get(node.operation, f"np.{node.operation}({{0}})")
    return template.format(*(names[operand] for operand in node.operands))


@cache
def _compiled_form(lines: tuple[str, ...], setting_count: int) -> Function:
    signature = ", ".join(["v", "y", *(f"setting{k}" for k in range(setting_count))])
    scope = {"np": np, "math": math}
    functions = {"fast_tanh": exponential.fast_tanh, "fast_logistic": exponential.fast_logistic}
    return define(signature, list(lines), scope | functions)
