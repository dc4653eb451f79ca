"""Each check passes a right part, and fails a wrong one in words that point at the mistake.

Every wrong part would compile a loop of its own, so `mistakes.py` and `contract.py` run without the compiler.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import neurolab_ro as nl
from neurolab_ro import layers, neurons, rules, testing


def test_a_failure_is_the_same_smallest_case_every_time():
    messages = []
    for _ in range(2):
        with pytest.raises(testing.CheckFailed, match='"reduces error"') as failure:
            testing.check_rule(rules.Backprop(rate=0), [testing.reduces_error])
        messages.append(str(failure.value))
    case = failure.value.case
    assert messages[0] == messages[1]
    assert len(case.x) == 1 and case.x.size <= 2  # how far Hypothesis shrinks depends on its version
    assert len(case.weights) <= 5


@pytest.mark.parametrize(
    ("check", "advice"),
    [
        (lambda: testing.check_rule(rules.Oja), "Call it first"),
        (lambda: testing.check_rule(rules.Backprop(), ["reduces error"]), "must be functions"),
        (lambda: testing.check_rule(rules.Backprop(), examples=0), "at least 1"),
        (lambda: testing.check_rule(rules.Oja(), [testing.rests_when_right]), "without a teacher"),
        (lambda: testing.check_neuron(abs), "not a neuron"),
        (lambda: testing.check_layer(neurons.tanh), "not a layer"),
        (lambda: testing.check_layer(layers.McCullochPitts([1] * 6, 1)), "Pass inputs="),
    ],
)
def test_a_misused_check_says_what_to_do(check, advice):
    with pytest.raises(nl.NeurolabError, match=advice):
        check()


def test_the_checks_find_each_mistake():
    name = "mistakes.py"  # Its many small parts would each have to be compiled.
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", Path(__file__).with_name(name)]
    done = subprocess.run(command, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, capture_output=True)
    assert done.returncode == 0, done.stdout.decode()
