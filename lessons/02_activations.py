# %% [markdown]
# # 2. Activation functions
#
# **Goals.** Know the usual activation functions and their derivatives, see why a network needs them, and
# write and test one of your own. This builds on lesson 1.
#
# McCulloch and Pitts's unit says yes or no. What is gained by a neuron that can also say "nearly"?
#
# ## The idea
#
# A neuron works in two steps: a weighted sum, the *net input* $v$, and then a function of that sum.
#
# $$v = w \cdot x + b \qquad y = f(v)$$
#
# | Neuron | $f(v)$ | $f'(v)$ | Use |
# |---|---|---|---|
# | step, signum | 0 or 1; −1 or 1 | 0, apart from the jump | decisions |
# | linear | $v$ | 1 | outputs of any size |
# | saturating linear | $v$, held within limits | 1 or 0 | bounded signals |
# | sigmoid | $1 / (1 + e^{-av})$ | $a\,y\,(1 - y)$ | probabilities |
# | tanh | $\tanh v$ | $1 - y^2$ | hidden layers |
# | relu | $\max(0, v)$ | 0 or 1 | hidden layers of deep networks |
#
# The derivative matters because it says how the output answers to a small change of a weight:
# $\partial y / \partial w_i = f'(v)\, x_i$. Where it is zero, nothing shows which way is better.

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import layers, neurons, plots, rules

nl.course.begin()

figure = plots.activations(
    neurons.step,
    neurons.signum,
    neurons.saturating_linear,
    neurons.symmetric_saturating_linear,
    neurons.linear,
    neurons.sigmoid,
    neurons.tanh,
    neurons.relu,
)
plots.show(figure, "02_activations")

# %% [markdown]
# ## By hand
#
# Take $x = (2, 1)$, $w = (1, -2)$ and $b = \ln 3$. Then $v = \ln 3$ and $e^{-v} = 1/3$, so a sigmoid gives
# $y = 3/4$, with the slope $\frac34 \cdot \frac14 = 3/16$. Raising $w_1$ by 0.01 should raise $y$ by about
# $\frac{3}{16} \cdot 2 \cdot 0.01 = 0.00375$.

# %%
unit = nl.Network(2, [layers.Dense(1, neurons.sigmoid)])
unit.parameters = [1, -2, np.log(3)]  # the two weights, and then the bias
x = [2, 1]
y = unit(x).item()  # item takes the one number out of the array
unit.layers[0].weights[0, 0] += 0.01
rise = unit(x).item() - y
print(f"One neuron\n  y = {y:.2f}, and 0.01 more on the first weight adds {rise:.5f}.")
assert np.isclose(y, 0.75) and np.isclose(rise, 0.00375, rtol=0.01)

# %% [markdown]
# ## One family
#
# As its slope $a$ grows, the sigmoid turns into the step. And tanh is the same curve, stretched to be
# symmetric about zero: $\tanh v = 2\,\sigma(2v) - 1$, where $\sigma$ is the sigmoid with $a = 1$.

# %%
v = np.linspace(-4, 4, 40)
difference = neurons.sigmoid(v, slope=100) - neurons.step(v)
gap = np.abs(difference).max()
print(f"\nOne family\n  For |v| > 0.1, a sigmoid of slope 100 is within {gap:.0e} of the step.")
assert gap < 1e-4 and np.allclose(neurons.tanh(v), 2 * neurons.sigmoid(2 * v) - 1)

figure, ax = plots.panels()
gentle = neurons.sigmoid(slope=0.5)
ordinary = neurons.sigmoid(slope=1)
steep = neurons.sigmoid(slope=4)
plots.activations(gentle, ordinary, steep, neurons.step, ax=ax)
plots.show(figure, "02_slopes")

# %% [markdown]
# ## Why the bend matters
#
# Two linear layers give $W_2 (W_1 x + b_1) + b_2$, which is one linear layer with $W = W_2 W_1$. However many
# neurons it has, a linear network draws a straight line.

# %%
x = np.linspace(-1, 1, 41)
d = x**2
figure, ax = plots.panels()
ax.plot(x, d, "k.", label="target $x^2$")
print("\nFitting a parabola with four hidden neurons")
errors = {}
for neuron in (neurons.linear, neurons.tanh):
    net = nl.Network(1, [layers.Dense(4, neuron), layers.Dense(1, neurons.linear)], random_state=0)
    history = nl.train(net, rules.LevenbergMarquardt(), x, d, epochs=50)
    errors[neuron.name] = history.loss[-1]
    print(f"  {neuron}: mean squared error {errors[neuron.name]:.1e}")
    ax.plot(x, net(x), label=neuron.name)
assert np.isclose(errors["linear"], np.var(d)) and errors["tanh"] < 1e-4
ax.set(xlabel="x", ylabel="y")
ax.legend()
plots.show(figure, "02_bend")

# %% [markdown]
# ## A neuron of your own
#
# A neuron is a function with its derivative. It then works wherever a built-in one does. It is easy to get a
# derivative wrong, so compare it with a measured slope. `nl.testing.check_neuron` does that at many points.


# %%
def softsign_derivative(v, y):
    """Return the slope of softsign. A derivative may use both the net input v and the output y."""
    return (1 - abs(y)) ** 2


@nl.neuron(derivative=softsign_derivative)
def softsign(v):
    """Return an output between −1 and 1, which nears those limits more slowly than tanh does."""
    return v / (1 + abs(v))


v = 3
step = 0.001
rise = softsign(v + step) - softsign(v - step)
measured = rise / (2 * step)
print(f"\nSoftsign\n  At v = {v} the derivative is {softsign.derivative(v):.4f}; measured, {measured:.4f}.")
assert np.isclose(softsign.derivative(v), measured)

# %% [markdown]
# ## A deliberate failure
#
# Far from zero a sigmoid is flat: it *saturates*. Ask one to answer 0 to the input 1, starting once from the
# weight 1 and once from the weight 10.

# %%
print("\nA failure")
x = [[1, 0]]  # one sample, in which the second input plays no part
d = [0]
histories = {}
for w in (1, 10):
    unit.parameters = [w, 0, 0]
    histories[f"from w = {w}"] = nl.train(unit, rules.Delta(rate=1), x, d, epochs=300)
    slope = neurons.sigmoid.derivative(w)
    y = unit(x).item()
    print(f"  From w = {w}, where the slope is {slope:.1e}, 300 epochs end at y = {y:.3f}.")
    if w == 1:
        assert y < 0.05
    else:
        assert y > 0.999

figure, ax = plots.panels()
plots.training_curves(histories, ax)
plots.show(figure, "02_saturation")

# %% [markdown]
# The neuron that is most wrong learns least. Large inputs do the same harm as large weights, which is why we
# scale the inputs and start from small weights.
#
# ## Summary
#
# - Hard neurons decide. Smooth ones also show which way to change a weight.
# - Without a nonlinear activation, any number of layers amounts to one.
# - A saturated neuron hardly learns.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **02.1**, by hand. Give the derivative at $v = 0$ of a sigmoid with the slope $a = 3$.
# - **02.2**, in code. `tanh_slope(v)` should return the derivative of tanh at each net input.


# %%
def tanh_slope(v):
    raise NotImplementedError


nl.course.check("02.1", ...)
nl.course.check("02.2", tanh_slope)

# %% [markdown]
# To go further:
#
# 1. By hand: derive $f' = a\,y\,(1 - y)$ for the sigmoid. Where is it largest, and how large is it?
# 2. By hand: build $|v|$ from two relu neurons, and the saturating linear function from another two.
# 3. In code: write softplus, $\ln(1 + e^v)$, and run `nl.testing.check_neuron` on it. Mend what it finds.
#
# ## Sources
#
# - Haykin (2009), *Neural Networks and Learning Machines*, introduction.
# - LeCun, Bottou, Orr and Müller (1998), Efficient BackProp.
