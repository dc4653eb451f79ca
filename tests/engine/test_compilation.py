import shutil
from pathlib import Path

import numpy as np
import pytest

import neurolab_ro as nl
from neurolab_ro import layers

RUN = """
    from numba.core import event
    import neurolab_ro as nl
    from neurolab_ro import layers, neurons, rules

    net = nl.Network(1, [layers.Dense(1, neurons.relu, bias=False)])
    net.parameters = 1
    with event.install_recorder("numba:compile") as compiling:
        nl.train(net, rules.Backprop(rate=0.25), [1], [3], epochs=1)
    print(net.parameters[0], bool(compiling.buffer))
"""


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_the_cache_serves_a_second_process_and_never_goes_stale(python, tmp_path):
    package = tmp_path / "neurolab_ro"
    shutil.copytree(Path(nl.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    assert python(RUN) == "1.5 True\n"
    assert python(RUN) == "1.5 False\n"
    edit(package / "neurons" / "activations.py", "return 0.0 if v < 0 else v\n", "return 2 * v\n")
    assert python(RUN) == "1.25 True\n"
    edit(package / "rules" / "backprop.py", "- rate * g", "- 2 * rate * g")
    assert python(RUN) == "1.5 True\n"


def test_it_runs_where_no_cache_can_be_written(python, tmp_path):
    package = tmp_path / "neurolab_ro"
    shutil.copytree(Path(nl.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    (blocked := package / "engine" / "__pycache__").touch()  # a file in the folder's place stops root too
    code = "from neurolab_ro import neurons; print(neurons.relu(2.0))"
    assert python(code, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == "2.0\n"


def test_importing_the_package_loads_nothing_heavy(python):
    code = """
        import sys, neurolab_ro
        print("numpy" in sys.modules)
        from neurolab_ro import layers, neurons, rules
        print({"pandas", "matplotlib", "sklearn", "tqdm"} & sys.modules.keys())
    """
    assert python(code) == "False\nset()\n"


def test_a_changed_global_changes_a_users_part():
    scope = {"nl": nl, "GAIN": 2.0, "__name__": "notebook"}
    exec("amplifier = nl.neuron(lambda v: GAIN * v)", scope)
    assert scope["amplifier"](1.0) == 2
    scope["GAIN"] = 3.0
    assert scope["amplifier"](1.0) == 3


def test_what_cannot_compile_gets_a_short_message_with_its_line():
    @nl.local_rule
    def chatty(x, rate):
        step = rate * x
        return step.upper()

    with pytest.raises(nl.CompileError, match=r"(?s)line \d+:\s+return step.upper\(\).*'upper'") as caught:
        nl.train(nl.Network(1, [layers.Dense(1)]), chatty(rate=1), [1.0])
    assert len(str(caught.value)) < 500


def test_a_users_index_is_checked():
    @nl.layer_rule
    def careless(w, x):
        w[0, 0] += x[len(x)]

    with pytest.raises(IndexError):
        nl.train(nl.Network(1, [layers.Dense(1)]), careless(), np.ones(3))
