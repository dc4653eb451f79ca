"""Rewrites the errors of a compiled loop that holds a user's function, so that they name that function.

Compiled code keeps no traceback, so the exact culprit is often unknown. The *suspects* are the functions in
the loop that may have raised the error.
"""

import dis
import linecache
import re
from collections.abc import Collection
from pathlib import Path
from types import CodeType
from typing import NamedTuple

from numba.core.errors import NumbaError, UnsupportedBytecodeError

from neurolab_ro.engine.overriding import is_library_code
from neurolab_ro.utils.errors import CompileError, PartArithmeticError, PartError, PartIndexError

MAX_REASON_LENGTH = 200
"""The reason that numba gives is cut to so many characters, since it may spell out very long types."""

COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
"""This matches the codes with which numba colours its report for a terminal."""
FILE_AND_LINE = re.compile(r'File "(?P<file>.+?)", line (?P<line>\d+)')
REASON = re.compile(r"(?:pipeline \(step: .*\)\n|Bytecode\w*: )\s*(?!Failed in)(.+)")
"""This matches the line after one of the report's headings, unless that line is just another heading."""
STORING_NONE = re.compile(r">>> setitem\(.*, none\)")
"""This matches the attempt to put the result of a function that has no return into an array."""
UNDEFINED_NAME = re.compile(r"NameError: name '(\w+)' is not defined")


class FailingLine(NamedTuple):
    """The line of a function that numba could not compile, and where in its report numba mentions it."""

    function: CodeType
    number: int
    position_in_report: int


def explain_error(error: Exception, suspects: Collection[CodeType]) -> PartError | None:
    """Return the error to raise in place of this one, or None if this one is clear as it is."""
    if isinstance(error, NumbaError) and "Only accept returning of array" in str(error):
        return CompileError(
            f"{_join_names(suspects)} returns an array. It must return nothing, and change its arrays in "
            "place, as in y[:] = ..."
        )
    if isinstance(error, NumbaError) and re.search(r"iadd\(float64, none\)", str(error)):
        return CompileError(
            f"{_join_names(suspects)} returns nothing. It must return the change of the weight."
        )
    if isinstance(error, NumbaError | UnsupportedBytecodeError):
        user_functions = [function for function in suspects if not is_library_code(function)]
        return CompileError(_summarise_report(str(error), user_functions or suspects))
    place = f"This happened in {_join_names(suspects)}. To find the line, set NUMBA_DISABLE_JIT=1."
    if isinstance(error, IndexError):
        return PartIndexError(
            f"An index is out of bounds. Check the loops, and the sizes in the layer's layout. {place}"
        )
    if isinstance(error, ArithmeticError):
        return PartArithmeticError(f"{error}. {place}")
    if isinstance(error, UnboundLocalError):
        return PartError(f"{error}. {place}")
    if isinstance(error, AssertionError) and "Keyword arguments" in str(error):
        return CompileError(
            f"A built-in function cannot take its arguments by name here. Give them in order. {place}"
        )
    if isinstance(error, TypeError) and "got None" in str(error):
        return PartError(f"A function returned None. Give every branch a return with a number. {place}")
    return None


def _join_names(suspects: Collection[CodeType]) -> str:
    """Return the functions' names, as "Gain.forward or oja". The library's private helpers are left out."""
    names = set()
    for function in suspects:
        is_private_helper = is_library_code(function) and function.co_name.startswith("_")
        if not is_private_helper:
            # The full name of a function that is defined inside another is "outer.<locals>.inner".
            names.add(function.co_qualname.split("<locals>.")[-1])
    return " or ".join(sorted(names))


def _summarise_report(report: str, suspects: Collection[CodeType]) -> str:
    """Cut numba's long report down to the user's line and the reason that is given just before it."""
    report = COLOUR_CODE.sub("", report)
    line = _find_failing_line(report, suspects)
    reasons = REASON.findall(report[: line.position_in_report])
    reason = reasons[-1] if reasons else report.strip().splitlines()[0]
    file_name = line.function.co_filename
    source = linecache.getline(file_name, line.number).strip() or "(its source is not available)"
    return (
        f"{line.function.co_name} cannot be compiled, at {file_name}, line {line.number}:\n"
        f"    {source}\n"
        f"{_in_plain_words(reason, report)}\n"
        "A part may use numbers, arrays, math, most of NumPy and other plain functions. "
        "To step through it as ordinary Python, set NUMBA_DISABLE_JIT=1."
    )


def _in_plain_words(reason: str, report: str) -> str:
    """Return numba's reason, unless it is about one of the common slips that it explains badly."""
    if STORING_NONE.search(report):
        return "It returns nothing. End it with return and its result."
    if "function xor" in reason:
        return "In Python, ^ is not a power. Write ** instead, as in v**2."
    return reason.strip()[:MAX_REASON_LENGTH]


def _find_failing_line(report: str, suspects: Collection[CodeType]) -> FailingLine:
    """Return the first line of a suspect that the report mentions, or else the top of the first suspect."""
    for mention in FILE_AND_LINE.finditer(report):
        number = int(mention["line"])
        for function in suspects:
            is_same_file = Path(mention["file"]).name == Path(function.co_filename).name
            line_numbers = [line_number for _, _, line_number in function.co_lines()]
            if is_same_file and number in line_numbers:
                return FailingLine(function, number, mention.start())
    undefined = UNDEFINED_NAME.search(report)  # For this error, numba gives no line.
    for function in suspects:
        for instruction in dis.get_instructions(function):
            if undefined and instruction.argval == undefined[1] and instruction.positions:
                return FailingLine(function, instruction.positions.lineno or 0, len(report))
    first_function = min(suspects, key=lambda function: function.co_firstlineno)
    return FailingLine(first_function, first_function.co_firstlineno, len(report))
