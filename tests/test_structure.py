"""The package's shape: no circle of imports, and a stable name for everything that can be saved."""

import tomllib
from dataclasses import is_dataclass
from fnmatch import fnmatch
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

import neurolab_ro as nl
from neurolab_ro.io.registry import REGISTRY, find_part, find_stable_name
from neurolab_ro.utils.saving import Saveable

ROOT = Path(__file__).parents[1]
ONLY_BASES = {"Forecaster", "Controller", "StorageRule", "Neuron"}


def declared_lazy_imports():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["importlinter"]
    return [line.split(" -> ") for line in contracts["contracts"][0]["ignored_imports"]]


def test_no_circle_of_imports_remains_beside_the_declared_lazy_ones():
    graph = grimp.build_graph("neurolab_ro", exclude_type_checking_imports=True, cache_dir=None)
    lazy = declared_lazy_imports()

    def is_declared(source, target):
        is_within_a_folder = source.split(".")[:2] == target.split(".")[:2]
        return not is_within_a_folder and any(fnmatch(source, a) and fnmatch(target, b) for a, b in lazy)

    imports = {
        module: {
            other
            for other in graph.find_modules_directly_imported_by(module)
            if not is_declared(module, other)
        }
        for module in graph.modules
    }
    order = list(TopologicalSorter(imports).static_order())  # This raises an error that shows any circle.
    assert order.index("neurolab_ro.engine.compilation") < order.index("neurolab_ro.core.training")


@pytest.mark.parametrize("package", ["neurons", "layers", "rules", "series", "models", "forecast", "control"])
def test_every_public_part_has_a_stable_name(package):
    module = getattr(nl, package)
    missing = []
    for name in set(module.__all__) - ONLY_BASES:
        part = getattr(module, name)
        if isinstance(part, nl.Neuron):
            home = part.function.__module__
        elif isinstance(part, type) and (is_dataclass(part) or issubclass(part, Saveable)):
            home = part.__module__
        else:
            continue
        if find_part(find_stable_name(home, name)) is not part:
            missing.append(name)
    assert not missing, f"Add {missing} to io/registry.py."


def test_every_stable_name_leads_to_a_part_of_its_own():
    parts = [find_part(name) for name in REGISTRY]
    assert len(set(map(id, parts))) == len(REGISTRY)


def test_the_released_names_for_the_kinds_of_rule_still_work():
    from neurolab_ro.core import Rule, SampleRule, StepRule

    assert issubclass(nl.rules.Backprop, StepRule)
    assert issubclass(nl.rules.LVQ1, SampleRule)
    assert issubclass(nl.rules.LevenbergMarquardt, Rule)


def test_a_forecasts_report_does_not_wait_for_slow_imports(python):
    slow = {"sklearn", "scipy.stats", "scipy.signal", "scipy.optimize", "scipy.ndimage"}
    modules = "neurolab_ro.forecast.presets.narx, neurolab_ro.plots.html_report"
    assert python(f"import sys, {modules}; print({slow} & set(sys.modules))").strip() == "set()"
