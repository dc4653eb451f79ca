"""Problems on convolution, attention and the transformer."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from neurolab_ro.course.problems.drawing import EasyTerms, Working, topic
from neurolab_ro.course.problems.problem import Problem
from neurolab_ro.course.problems.shared_steps import softmax_steps
from neurolab_ro.course.problems.terms import as_term, show


@topic
def convolution(draw: EasyTerms, work: Working) -> Problem:
    """Slide a filter over a small picture (lesson 45)."""
    picture = draw.integers(3, 3)
    w = draw.tenths(2, 2)
    b = draw.tenths()
    question = (
        f"A picture has the rows $x_0 = {show(picture[0])}$, $x_1 = {show(picture[1])}$ and "
        f"$x_2 = {show(picture[2])}$. A filter has the rows $w_0 = {show(w[0])}$ and $w_1 = {show(w[1])}$, "
        f"and the bias $b = {b}$. It slides over the picture without being flipped, with the stride 1 and no "
        "padding. Give its four net inputs, row by row."
    )
    patches = sliding_window_view(picture, w.shape)
    answers = {}
    for i, j in np.ndindex(patches.shape[:2]):
        answers[f"v({i}, {j})"] = work.step(f"v_{{{i},{j}}}", np.sum(w * patches[i, j]) + b)
    return work.finish(question, answers)


@topic
def filter_gradient(draw: EasyTerms, work: Working) -> Problem:
    """Find the gradient of a filter's shared weights, and of a pixel (lesson 45)."""
    x = draw.integers(4)
    w = draw.tenths(2)
    d = draw.integers(3)
    question = (
        f"A picture has one row, $x = {show(x)}$, and a filter is $w = {show(w)}$. Both are numbered from 0, "
        f"and the three outputs are $y_j = w_0 x_j + w_1 x_{{j+1}}$. Their targets are $d = {show(d)}$, and "
        r"the loss $E$ is half the sum of the squared errors. Give $\partial E / \partial w_0$, "
        r"$\partial E / \partial w_1$ and $\partial E / \partial x_1$."
    )
    patches = sliding_window_view(x, len(w))
    y = work.steps("y_#", patches @ w, first=0)
    deltas = work.steps(r"\delta_#", d - y, first=0)
    work.say("A weight is used at all three places, and the pixel $x_1$ at the first two.")
    g = work.steps(r"\partial E / \partial w_#", -(deltas @ patches), first=0)
    pixel = work.step(r"\partial E / \partial x_1", -(deltas[0] * w[1] + deltas[1] * w[0]))
    return work.finish(question, {"dE/dw0": g[0], "dE/dw1": g[1], "dE/dx1": pixel})


@topic
def attention(draw: EasyTerms, work: Working) -> Problem:
    """Let one query attend to three keys (lesson 46)."""
    query = draw.tenths(2)
    keys = draw.integers(3, 2)
    values = draw.integers(3)
    question = (
        f"The query $q = {show(query)}$ meets the keys $k_1 = {show(keys[0])}$, $k_2 = {show(keys[1])}$ and "
        f"$k_3 = {show(keys[2])}$, whose values are the single numbers $v = {show(values)}$. The dot "
        r"products are divided by $\sqrt{2}$ before the softmax, and nothing is masked. Give the attention "
        "weights $a_1$ and $a_2$ of the first two keys, and the output $y$."
    )
    scores = work.steps("z_#", keys @ query / as_term(len(query)).sqrt())
    a = softmax_steps(work, scores, "a")
    y = work.step("y", a @ values)
    return work.finish(question, {"a1": a[0], "a2": a[1], "y": y})


@topic
def layer_norm(draw: EasyTerms, work: Working) -> Problem:
    """Normalise one token (lesson 47)."""
    x = draw.between(1, 12, size=4)
    gain = draw.between(2, 3)
    bias = draw.tenths()
    question = (
        rf"Apply layer normalisation to the token $x = {show(x)}$. Every gain is $\gamma = {gain}$, and "
        rf"every bias is $\beta = {bias}$. The variance divides by 4. Ignore $\varepsilon$. Give the "
        r"standard deviation $\sigma$, and the first and the last output."
    )
    mean = work.step(r"\mu", x.mean())
    variance = work.step(r"\sigma^2", np.mean((x - mean) ** 2))
    deviation = work.step(r"\sigma", np.sqrt(variance))
    first = work.step("y_1", gain * (x[0] - mean) / deviation + bias)
    last = work.step("y_4", gain * (x[-1] - mean) / deviation + bias)
    return work.finish(question, {"sigma": deviation, "first output": first, "last output": last})
