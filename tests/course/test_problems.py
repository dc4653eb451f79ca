import ast
import math
import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from latex2mathml.converter import convert

import neurolab_ro as nl
from neurolab_ro.course.exercises.easy_numbers import EasyNumbers
from neurolab_ro.course.problems import DEFAULT_TOPICS, TOPICS, WEEKS, drawing
from neurolab_ro.course.problems.terms import as_term

TOPICS_IN_WORDS = [name for name in TOPICS if name not in DEFAULT_TOPICS]
CLASS_SIZE = 60


def draw(name, seed):
    return TOPICS[name](EasyNumbers(np.random.default_rng(seed)))


def marked(problem):
    return tuple(round(value, 2) for value in problem.answers.values())


def calculate(latex):
    """Do the printed arithmetic, as a student with a calculator would."""
    text = re.sub(r"\|\{(.*?)\}\|", r"abs(\1)", latex)
    for old, new in [(r"\cdot", "*"), ("^", "**"), ("{", "("), ("}", ")"), ("\\", "")]:
        text = text.replace(old, new)
    return eval(text, {"ln": math.log, "exp": math.exp, "tanh": math.tanh, "sqrt": math.sqrt})


def test_the_syllabus_in_the_docs_has_the_topics_of_each_week():
    page = (Path(__file__).parents[2] / "docs" / "lecturers.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (\d+) \|.*\|(.*)\|$", page, re.MULTILINE)
    assert {int(week): tuple(re.findall("`(.*?)`", topics)) for week, topics in rows} == WEEKS
    assert list(WEEKS) == list(range(1, 29))
    assert min(len(names) for names in WEEKS.values()) >= 2
    assert {name for names in WEEKS.values() for name in names} == set(TOPICS)


@pytest.mark.parametrize("name", TOPICS_IN_WORDS)
def test_a_class_gets_answers_that_differ_and_are_not_tiny(name):
    answers = [marked(draw(name, seed)) for seed in range(CLASS_SIZE)]
    assert len(set(answers)) >= 0.85 * CLASS_SIZE
    assert np.abs(answers).min() >= 0.1


@pytest.mark.parametrize("name", TOPICS_IN_WORDS)
def test_the_printed_arithmetic_gives_the_printed_results(name):
    for seed in range(3):
        steps = re.findall(r"^\$.* = (.*) = (-?[\d.]+)\$$", draw(name, seed).working, re.MULTILINE)
        assert len(steps) >= 2
        for arithmetic, result in steps:
            assert calculate(arithmetic) == pytest.approx(ast.literal_eval(result), abs=0.002)


@pytest.mark.parametrize("name", TOPICS_IN_WORDS)
def test_four_decimals_on_the_way_give_the_marked_answers(name, monkeypatch):
    exact = [draw(name, seed) for seed in range(10)]
    exact_step = drawing.Working.step

    def rounded_step(work, symbol, term):
        return exact_step(work, symbol, as_term(round(float(term), 4)))

    monkeypatch.setattr(drawing.Working, "step", rounded_step)
    rounded = [draw(name, seed) for seed in range(10)]
    # Rounding can move an answer across a limit of fairness, and the problem is then drawn anew.
    pairs = [pair for pair in zip(exact, rounded, strict=True) if pair[0].question == pair[1].question]
    assert len(pairs) >= 5
    assert all(marked(first) == marked(second) for first, second in pairs)


@pytest.mark.parametrize("name", TOPICS_IN_WORDS)
def test_the_text_is_valid_in_markdown_and_in_latex(name):
    problem = draw(name, 0)
    for text in problem.question, problem.working:
        pieces = text.split("$")
        assert text.isascii()
        assert len(pieces) % 2 == 1
        assert not re.search(r"[\\_^*#%&<>{}]", "".join(pieces[::2]))
    for formula in problem.question.split("$")[1::2]:
        assert "\\" not in convert(formula)  # A command that is not known is left as it was written.


def test_the_answers_of_a_trace_are_its_last_weights():
    assert draw("perceptron", 7).answers == {"final w1": 1, "final w2": 2, "final b": 1}
    problem = draw("backprop", 7)
    assert list(problem.answers.values()) == list(problem.working.network.parameters)


def test_a_topic_that_never_suits_ends_with_an_error():
    @drawing.topic
    def guessable(draw, work):
        return work.finish("Give $w = 2$ again.", {"w": 2})

    with pytest.raises(nl.NeurolabError, match="Try another seed"):
        guessable(EasyNumbers(np.random.default_rng(0)))


def exact_perceptron(question):
    """Solve the problem in fractions, and count the samples whose net input is exactly zero."""
    rate, w1, w2, b, *rest = map(Fraction, re.findall(r"-?\d[\d.]*", question.partition(r"with $\eta =")[2]))
    ties = 0
    for x1, x2, d in np.reshape(rest, (-1, 3)):
        v = w1 * x1 + w2 * x2 + b
        ties += v == 0 and rate == Fraction(1, 10) and b.denominator > 1
        step = rate * (d - (v >= 0))
        w1, w2, b = w1 + step * x1, w2 + step * x2, b + step
    return [w1, w2, b], ties


def test_the_perceptrons_key_decides_ties_as_exact_arithmetic_does():
    numbers = EasyNumbers(np.random.default_rng(91))
    all_ties = 0
    for _ in range(300):
        problem = TOPICS["perceptron"](numbers)
        weights, ties = exact_perceptron(problem.question)
        assert list(problem.answers.values()) == pytest.approx(weights)
        all_ties += ties
    assert all_ties


def test_the_competitive_key_gives_an_exact_tie_to_the_first_prototype():
    numbers = EasyNumbers(np.random.default_rng(0))
    ties = 0
    for _ in range(300):
        problem = TOPICS["competitive"](numbers)
        printed = re.findall(r"-?\d[\d.]*", problem.question.partition(r"with $\eta =")[2])
        rate, *coordinates = map(Fraction, printed)
        points = np.reshape(coordinates, (-1, 2))
        prototypes = points[:2]
        for x in points[2:]:
            first, second = np.sum((x - prototypes) ** 2, axis=1)
            ties += first == second
            winner = int(second < first)
            prototypes[winner] += rate * (x - prototypes[winner])
        assert list(problem.answers.values()) == pytest.approx(list(prototypes.ravel()))
    assert ties
