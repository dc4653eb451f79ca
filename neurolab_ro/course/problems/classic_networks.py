"""Problems on associative memories, prototypes, and local and modular networks."""

import numpy as np

from neurolab_ro.course.problems.drawing import EasyTerms, Working, require, topic
from neurolab_ro.course.problems.problem import Problem
from neurolab_ro.course.problems.shared_steps import softmax_steps
from neurolab_ro.course.problems.terms import show


@topic
def associator(draw: EasyTerms, work: Working) -> Problem:
    """Recall from a linear associator with a cue that is not a stored key (lesson 20)."""
    keys = draw.signs(2, 4)
    values = draw.integers(2, 2)
    cue = draw.tenths(4)
    question = (
        r"A linear associator stores two pairs by Hebb's rule, $W = (d_1 x_1^\top + d_2 x_2^\top) / n$, "
        f"where $n = 4$. The key $x_1 = {show(keys[0])}$ has the value $d_1 = {show(values[0])}$, and the "
        f"key $x_2 = {show(keys[1])}$ has the value $d_2 = {show(values[1])}$. Give both elements of "
        f"$y = W x$ for the cue $x = {show(cue)}$."
    )
    require(abs(float(keys[0] @ keys[1])) < len(cue))  # The keys are neither equal nor opposite.
    work.say(r"The answer is $m_1 d_1 + m_2 d_2$, with the overlaps $m_k = x_k \cdot x / n$.")
    overlaps = work.steps("m_#", keys @ cue / len(cue))
    y = work.steps("y_#", overlaps @ values)
    return work.finish(question, {"y1": y[0], "y2": y[1]})


@topic
def lvq(draw: EasyTerms, work: Working) -> Problem:
    """Take two steps of LVQ1, one of which pushes a prototype away (lesson 21)."""
    prototypes = draw.integers(2, 2)
    samples = draw.integers(2, 2)
    label = draw.numbers.count(1, 2)
    rate = draw.rate()
    question = (
        f"Class 1 has the prototype $w_1 = {show(prototypes[0])}$, and class 2 has "
        f"$w_2 = {show(prototypes[1])}$. LVQ1 moves only the prototype that is nearest to a sample, by "
        r"$\eta (x - w)$ if its class is right, and by $-\eta (x - w)$ if it is wrong. With "
        rf"$\eta = {rate}$, it learns from $x_1 = {show(samples[0])}$ and then from "
        f"$x_2 = {show(samples[1])}$, both of the class $k = {label}$. Give both prototypes."
    )
    verdicts = set()
    for x in samples:
        work.say(f"For the sample ${show(x)}$, the squared distances are these.")
        distances = work.steps("v_#", np.sum((x - prototypes) ** 2, axis=1)).astype(float)
        require(not np.isclose(*distances))
        winner = int(distances.argmin())
        is_right = winner + 1 == label
        verdicts.add(is_right)
        work.say(f"Prototype {winner + 1} wins, and its class is {'right' if is_right else 'wrong'}.")
        w = prototypes[winner]
        moved = w + rate * (x - w) if is_right else w - rate * (x - w)
        prototypes[winner] = work.steps(f"w_{{{winner + 1},#}}", moved)
    require(verdicts == {True, False})
    answers = {f"element {i + 1} of w{k + 1}": w for (k, i), w in np.ndenumerate(prototypes)}
    return work.finish(question, answers)


@topic
def radial_basis(draw: EasyTerms, work: Working) -> Problem:
    """Compute the answer of an RBF network (lesson 22)."""
    centres = draw.integers(2, 2)
    w = draw.integers(2)
    b = draw.tenths()
    x = draw.integers(2)
    sigma = draw.between(2, 3)
    question = (
        r"A radial neuron gives $\varphi = \exp(-r^2 / (2 \sigma^2))$, where $r$ is the distance from its "
        rf"centre to the input. Two of them have $\sigma = {sigma}$, and the centres "
        f"$c_1 = {show(centres[0])}$ and $c_2 = {show(centres[1])}$. They feed a linear neuron with "
        rf"$w = {show(w)}$ and $b = {b}$. Give $\varphi_1$, $\varphi_2$ and the output $y$ for "
        f"$x = {show(x)}$."
    )
    squared_distances = work.steps("r_#^2", np.sum((x - centres) ** 2, axis=1))
    phi = work.steps(r"\varphi_#", np.exp(-(squared_distances / (2 * sigma**2))))
    y = work.step("y", w @ phi + b)
    return work.finish(question, {"phi1": phi[0], "phi2": phi[1], "y": y})


@topic
def mixture(draw: EasyTerms, work: Working) -> Problem:
    """Mix two experts, and train the first one and its gate (lesson 23)."""
    w = draw.integers(2)
    u = draw.tenths(2)
    x = draw.tenths()
    d = draw.integers()
    rate = draw.rate()
    question = (
        f"Two experts answer $y_k = w_k x$, with $w = {show(w)}$. A gate has the scores $s_k = u_k x$, with "
        f"$u = {show(u)}$, and their softmax gives the shares $g_k$. The mixture answers "
        f"$y = g_1 y_1 + g_2 y_2$. Give $y$ for $x = {x}$. Then give $w_1$ and $u_1$ after one step of "
        rf"gradient descent on $(d - y)^2 / 2$, with $d = {d}$ and $\eta = {rate}$."
    )
    experts = work.steps("y_#", w * x)
    scores = work.steps("s_#", u * x)
    g = softmax_steps(work, scores, "g")
    y = work.step("y", g @ experts)
    e = work.step("e", d - y)
    work.say(r"The changes are $\Delta w_1 = \eta e g_1 x$ and $\Delta u_1 = \eta e g_1 (y_1 - y) x$.")
    w_change = work.step(r"\Delta w_1", rate * e * g[0] * x)
    u_change = work.step(r"\Delta u_1", w_change * (experts[0] - y))
    new_w = work.step("w_1", w[0] + w_change)
    new_u = work.step("u_1", u[0] + u_change)
    return work.finish(question, {"y": y, "new w1": new_w, "new u1": new_u})
