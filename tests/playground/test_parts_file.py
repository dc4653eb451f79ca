"""The student's file of parts is run again when it is saved, and its errors lose nothing."""

import os

import pytest

import neurolab_ro as nl
from neurolab_ro.playground.parts_file import PartsFile
from tests.playground.opening import open_view

GOOD = """
import neurolab_ro as nl
from neurolab_ro.layers import Dense
from neurolab_ro.neurons import tanh
from neurolab_ro.rules import Oja

@nl.neuron
def softsign(v):
    return v / (1 + abs(v))

@nl.local_rule
def hebb(x, y, rate):
    return rate * x * y
"""


def save(path, text):
    """Write the file with a later time than before, however coarse the file system's clock is."""
    later = path.stat().st_mtime_ns + 1_000_000_000
    path.write_text(text)
    os.utime(path, ns=(later, later))


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(GOOD)
    return PartsFile(path)


def test_only_the_students_own_parts_are_offered_and_the_file_runs_once(source):
    reading = source.read()
    assert list(reading.parts.by_name) == ["your softsign", "your hebb"]
    assert list(reading.parts.rules(supervised=False)) == ["your hebb"]
    assert not reading.parts.rules(supervised=True)
    assert source.read() is reading


def test_a_named_rule_comes_first_even_if_it_is_the_librarys(source):
    assert list(PartsFile(source.path, "Oja").read().parts.rules(supervised=False)) == [
        "your Oja",
        "your hebb",
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x = 1\ndef f(:\n", ["line 2", "SyntaxError"]),
        ("x = 1\ny = x / 0\n", ["Line 2 of mine.py: y = x / 0", "ZeroDivisionError"]),
        ("import sys\nsys.exit(3)\n", ["Line 2", "SystemExit"]),
    ],
)
def test_a_broken_file_is_explained_and_the_last_good_parts_stay(source, text, words):
    good = source.read()
    save(source.path, text)
    assert source.has_changed_since(good)
    broken = source.read()
    assert all(word in broken.error for word in words)
    assert broken.parts is good.parts

    save(source.path, GOOD.replace("softsign", "renamed"))
    mended = source.read()
    assert not mended.error
    assert list(mended.parts.neurons()) == ["your renamed"]


def test_a_file_with_no_parts_says_so_and_one_that_vanishes_changes_nothing(source):
    save(source.path, "x = 1")
    reading = source.read()
    assert "defines no neuron, layer or rule" in reading.error
    source.path.unlink()
    assert source.read() is reading


@pytest.mark.parametrize(
    ("part", "words"),
    [
        ("@nl.neuron\ndef f(v):\n    v / 2", "returns nothing"),
        ("@nl.neuron\ndef f(v):\n    return v ^ 2", r"line 4:\n.*\n.*\*\* instead"),
        ("@nl.neuron\ndef f(v):\n    return abs(x)", r"line 4:\n +return abs\(x\)"),
        ("@nl.gradient_rule\ndef f(g, lr):\n    return -lr * g", "lr=0.1"),
    ],
    ids=["no return", "a caret", "a wrong name", "no default"],
)
def test_a_beginners_slip_in_a_part_is_explained(source, part, words):
    save(source.path, f"import neurolab_ro as nl\n{part}\n")
    with pytest.raises(nl.PartError, match=words):
        open_view("classes", source=source).step()
