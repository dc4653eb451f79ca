"""Errors from a loop that holds a user's function, put in words that name the function."""

import linecache
import re
from collections.abc import Collection
from pathlib import Path
from types import CodeType

from numba.core.errors import NumbaError, UnsupportedBytecodeError

from neurolab_ro.engine.overriding import is_library_code
from neurolab_ro.utils.errors import CompileError, PartArithmeticError, PartError, PartIndexError


def explain(error: Exception, suspects: Collection[CodeType]) -> PartError | None:
    """The error to raise in place of this one, or None if it speaks for itself."""
    if isinstance(error, NumbaError | UnsupportedBytecodeError):
        users = [code for code in suspects if not is_library_code(code)]
        return CompileError(_explain_report(str(error), users or suspects))
    place = f"This happened in {_names(suspects)}. To find the line, set NUMBA_DISABLE_JIT=1."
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


def _names(suspects: Collection[CodeType]) -> str:
    """The functions as a reader knows them. The library's private helpers are left out."""
    shown = [code for code in suspects if not (is_library_code(code) and code.co_name.startswith("_"))]
    return " or ".join(sorted({code.co_qualname.rpartition("<locals>.")[2] for code in shown}))


def _explain_report(report: str, suspects: Collection[CodeType]) -> str:
    """Cut numba's long report down to the user's line and the reason given just before it."""
    report = re.sub(r"\x1b\[[\d;]*m", "", report)
    code = min(suspects, key=lambda suspect: suspect.co_firstlineno)
    line, end = code.co_firstlineno, len(report)
    places = [
        (place.start(), int(place[2]), suspect)
        for place in re.finditer(r'File "(.+?)", line (\d+)', report)
        for suspect in suspects
        if Path(place[1]).name == Path(suspect.co_filename).name
        and any(int(place[2]) == number for _, _, number in suspect.co_lines())
    ]
    if places:
        end, line, code = min(places, key=lambda place: place[0])
    reasons = re.findall(r"(?:pipeline \(step: .*\)\n|Bytecode\w*: )\s*(?!Failed in)(.+)", report[:end])
    reason = (reasons or report.strip().splitlines())[-1 if reasons else 0].strip()
    return (
        f"{code.co_name} cannot be compiled, at {code.co_filename}, line {line}:\n"
        f"    {linecache.getline(code.co_filename, line).strip() or '(its source is not available)'}\n"
        f"{reason[:200]}\n"
        "A part may use numbers, arrays, math, most of NumPy and other plain functions. "
        "To step through it as ordinary Python, set NUMBA_DISABLE_JIT=1."
    )
