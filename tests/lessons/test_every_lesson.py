"""What every lesson must have: a run to its end, a diagram, exercises that check well, and solutions."""

import ast
import re
import symtable

import numpy as np
import pytest

from neurolab_ro.course import check
from neurolab_ro.course.checking import draw_cases
from neurolab_ro.course.exercises import exercises_of
from neurolab_ro.course.exercises.exercise_types import CodeExercise, HandExercise
from tests.lessons.running import LESSONS_FOLDER, NAMES, run_lesson, run_solution

pytestmark = pytest.mark.parametrize("name", NAMES)


def text_of(name):
    return (LESSONS_FOLDER / f"{name}.py").read_text(encoding="utf-8")


def checked_exercises(name):
    return exercises_of(int(name[:2]))


def shapes_in(value):
    if isinstance(value, tuple):
        return [np.shape(part) for part in value]
    return np.shape(value)


def globals_read_in(table):
    """Return the global names that a function reads, with those of its comprehensions."""
    names = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_global()}
    return names.union(*map(globals_read_in, table.get_children()))


def globals_reached_from(function, text):
    """Return the global names that a lesson's function reads, itself or through its other functions."""
    tables = {table.get_name(): table for table in symtable.symtable(text, "lesson", "exec").get_children()}
    reached = set()
    waiting = {function}
    while waiting:
        name = waiting.pop()
        reached.add(name)
        if name in tables:
            waiting |= globals_read_in(tables[name]) - reached
    return reached


def globals_assigned_in(statements):
    """Return the global names that these statements bind, or whose items or attributes they set."""
    symbols = symtable.symtable(ast.unparse(statements), "later", "exec").get_symbols()
    names = {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}
    for statement in statements:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            continue
        for node in ast.walk(statement):
            if isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store):
                names.add(re.match(r"\w+", ast.unparse(node)).group())
    return names


def test_a_slider_reads_no_generator_and_nothing_that_a_later_cell_assigns(name):
    statements = ast.parse(text_of(name)).body
    variables = vars(run_lesson(name).variables)
    for position, statement in enumerate(statements):
        if not ast.unparse(statement).startswith("plots.slider("):
            continue
        reached = globals_reached_from(statement.value.args[0].id, text_of(name))
        assert not reached & globals_assigned_in(statements[position + 1 :])
        assert not [each for each in reached if isinstance(variables.get(each), np.random.Generator)]


def test_it_runs_saves_its_figures_and_leaves_its_exercises_unsolved(name):
    run = run_lesson(name)
    assert run.figures
    assert all(figure in run.printed for figure in run.figures)
    for exercise in checked_exercises(name):
        assert f"Exercise {exercise} is not solved yet." in run.printed


def test_it_has_a_title_a_diagram_a_summary_and_no_assert(name):
    text = text_of(name)
    assert text.splitlines()[1].startswith(f"# # {int(name[:2])}. ")
    assert "from neurolab_ro.plots.diagrams." in text
    assert "# ## Summary" in text
    assert not any(isinstance(node, ast.Assert) for node in ast.walk(ast.parse(text)))


def test_it_asks_two_exercises_by_hand_two_in_code_and_open_ones(name):
    kinds = [type(exercise) for exercise in checked_exercises(name).values()]
    assert kinds.count(HandExercise) >= 2
    assert kinds.count(CodeExercise) >= 2
    asked = set(re.findall(r"\*\*(\d\d\.\d+)\*\*", text_of(name)))
    assert asked > set(checked_exercises(name))


def test_every_exercise_has_a_worked_solution_that_runs_and_passes(name):
    asked = set(re.findall(rf"\*\*({name[:2]}\.\d+)\*\*", text_of(name)))
    solved = set(re.findall(r"^# ## (\d\d\.\d+)", text_of(f"solutions/{name}"), re.MULTILINE))
    assert solved == asked
    printed = run_solution(name).printed
    for exercise in checked_exercises(name):
        assert f"Exercise {exercise} is right." in printed


def test_three_plausible_wrong_answers_fail_and_each_gets_its_own_hint(name, capsys):
    for exercise_name, exercise in checked_exercises(name).items():
        assert len({mistake.hint for mistake in exercise.mistakes}) >= 3, exercise_name
        for mistake in exercise.mistakes:
            assert not check(exercise_name, mistake.answer), f"{exercise_name}: {mistake.hint}"
            said = capsys.readouterr().out
            assert mistake.hint in said, said


def test_the_expected_values_are_finite_and_have_the_shape_of_the_solutions(name):
    solutions = run_solution(name).variables
    for exercise in checked_exercises(name).values():
        if isinstance(exercise, HandExercise):
            continue
        solve = getattr(solutions, exercise.reference.__name__)
        for case in draw_cases(exercise)[::6]:
            expected = exercise.reference(**case)
            assert shapes_in(expected) == shapes_in(solve(*case.values())), exercise.reference.__name__
            parts = expected if isinstance(expected, tuple) else [expected]
            assert all(np.isfinite(part).all() for part in parts)
