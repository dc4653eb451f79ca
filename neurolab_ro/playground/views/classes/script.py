"""Write the Python that reproduces what the main view shows, weight for weight."""

from neurolab_ro.playground.parts import OwnParts
from neurolab_ro.playground.views.classes.learner import Edit, Epochs, Learner, SingleSamples
from neurolab_ro.playground.views.classes.problem import Problem

IMPORTS = [
    "import numpy as np",
    "",
    "import neurolab_ro as nl",
    "from neurolab_ro import datasets, layers, neurons, rules",
]
NETWORK_NAMES = ("network", "rival")


def write_script(problem: Problem, learners: list[Learner], own_parts: OwnParts) -> str:
    """Return a script that makes the samples, repeats every learner's training, and prints its losses."""
    lines = [*own_parts.preamble, *problem.code()]
    named_learners = dict(zip(NETWORK_NAMES, learners, strict=False))
    for name, learner in named_learners.items():
        lines += ["", *_construction(name, learner)]
    if "rival" in named_learners:
        lines.append("rival.parameters = network.parameters  # Both start from the same weights.")
    for name, learner in named_learners.items():
        lines.append("")
        for entry in learner.record:
            lines += _repetition(name, entry, learner.seed, len(problem.training.x))
        if len(problem.training.x):
            lines.append(f'print("{name}: training loss", np.mean((d - {name}(x)[:, 0]) ** 2))')
        if len(problem.test.x):
            lines.append(f'print("{name}: test loss", np.mean((d_test - {name}(x_test)[:, 0]) ** 2))')
    body = "\n".join(lines)
    imports = ["from dataclasses import replace", "", *IMPORTS] if "replace(" in body else IMPORTS
    return "\n".join([*imports, "", body]) + "\n"


def _construction(name: str, learner: Learner) -> list[str]:
    layer_lines = [f"    {layer.code}," for layer in learner.layers()]
    network_line = f"{name} = nl.Network({learner.network.inputs}, stack, random_state={learner.seed})"
    return ["stack = [", *layer_lines, "]", network_line]


def _repetition(name: str, entry: Epochs | SingleSamples | Edit, seed: int, row_count: int) -> list[str]:
    """Return the lines that do to a network what this entry of its record says."""
    if isinstance(entry, Edit):
        return [f"{name}.parameters[{entry.index}] = {entry.value}"]

    method = entry.method
    rule_line = f"rule = {method.rule.code}"
    layer = "" if method.layer is None else f", layer={method.layer}"
    if isinstance(entry, SingleSamples):
        return [
            rule_line,
            f"for row in range({entry.first}, {entry.stop}):",
            f"    table = nl.trace({name}, rule, x[[row]], d[[row]]{layer})",
            f"    {name} = table.network",
            "print(table)",
        ]

    samples = "x, d" if entry.rows == row_count else f"x[:{entry.rows}], d[:{entry.rows}]"
    options = f"epochs={entry.count}, min_grad=0{layer}, shuffle=True, random_state={seed}"
    if method.shrinkage:
        options += f", callbacks=[rules.L1Shrinkage({method.shrinkage})]"
    call = f"nl.train({name}, rule, {samples}, {options})"
    if entry.calls == 1:
        return [rule_line, call]
    return [rule_line, f"for _ in range({entry.calls}):", f"    {call}"]
