# %% [markdown]
# # 11. Levenberg–Marquardt
#
# **Goals.** See why gradient descent crawls along a valley, work a Levenberg–Marquardt step by hand, and
# learn what that step costs. This builds on lessons 05 (the error surface) and 10 (backpropagation).
#
# The gradient says which way is down, but not how far away the bottom is. Can we find that out too?

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import layers, neurons, plots, rules

nl.course.begin()

# %% [markdown]
# ## The idea
#
# Backpropagation can give the derivative of every output, for every sample, with respect to every weight.
# That table is the Jacobian $J$. A small step $\Delta w$ changes the errors from $e$ to about
# $e - J \Delta w$, and making those small is linear least squares. The approximation holds only nearby, so
# we add a price $\mu |\Delta w|^2$ for going far. The best step then solves
#
# $$(J^T J + \mu I) \, \Delta w = J^T e.$$
#
# With $\mu$ near 0 this is the Gauss–Newton step, straight to the bottom of the approximation. With a large
# $\mu$ it is $J^T e / \mu$, a short step down the gradient. The method finds $\mu$ by trial: if a step
# lowers the error, take it and divide $\mu$ by 10; if not, multiply $\mu$ by 10 and try again.
#
# ## One step by hand
#
# Fit $y = wx + b$ to the points $(-1, 0)$ and $(1, 4)$, from $w = b = 0$ and with $\mu = 2$. A row of $J$
# is $(x, 1)$, so
#
# $$J = \begin{pmatrix} -1 & 1 \\ 1 & 1 \end{pmatrix}, \quad e = \begin{pmatrix} 0 \\ 4 \end{pmatrix}, \quad
# J^T J + \mu I = 4I, \quad J^T e = \begin{pmatrix} 4 \\ 4 \end{pmatrix}.$$
#
# The step is $(1, 1)$, half of the way to the answer $(2, 2)$. The mean squared error falls from 8 to 2, so
# the step is taken and $\mu$ becomes 0.2.

# %%
print("One step")
x = [-1, 1]
d = [0, 4]
line = nl.Network(1, [layers.Dense(1, start="zeros")])
history = nl.train(line, rules.LevenbergMarquardt(mu=2), x, d, epochs=1)
print(f"(w, b) = {line.parameters}, the error is {history.loss[0]:g}, and mu is now {history.mu[0]:g}.")
assert np.allclose([*line.parameters, history.loss[0], history.mu[0]], [1, 1, 2, 0.2])

# %% [markdown]
# ## A narrow valley
#
# When the inputs are not centred, $w$ and $b$ can nearly stand in for each other, and the error surface is a
# long valley. Its steep walls limit the rate, and that rate is far too low for its gentle floor.

# %%
print("\nA narrow valley")
x = np.linspace(1, 3, 20)
d = 2 * x - 3
contestants = {
    "gradient descent": rules.Backprop(rate=0.35, batch_size=None),
    "Levenberg–Marquardt": rules.LevenbergMarquardt(mu=1),
}
paths = {}
epochs = {}
for name, rule in contestants.items():
    line.parameters = [-1, -1]
    recording = nl.Recording()  # it notes the weights after every epoch
    history = nl.train(line, rule, x, d, goal=1e-6, callbacks=[recording])
    paths[name] = recording
    epochs[name] = history.epochs
    print(f"It takes {name} {history.epochs} epochs to bring the error down to 0.000001.")
figure = plots.error_surface(line, x, d, paths=paths)
plots.show(figure, "11_valley")
assert epochs["gradient descent"] > 30 * epochs["Levenberg–Marquardt"]

# %% [markdown]
# ## A network with a hidden layer
#
# Now the outputs are not linear in the weights, and $\mu$ has work to do. Four rules fit the same curve from
# the same start.


# %%
def new_network(hidden=10):
    """Return a network with one input, a hidden layer of tanh neurons and one linear output."""
    return nl.Network(1, [layers.Dense(hidden, neurons.tanh), layers.Dense(1)], random_state=0)


print("\nThe mean squared error on a curve, after at most 200 epochs")
x = np.linspace(-1, 1, 100)
d = np.sin(6 * x) * np.exp(-x)
contestants = {
    "momentum": rules.Backprop(rate=0.1, momentum=0.9, batch_size=None),
    "Rprop": rules.Rprop(),
    "conjugate gradient": rules.ScaledConjugateGradient(),
    "Levenberg–Marquardt": rules.LevenbergMarquardt(),
}
histories = {}
for name, rule in contestants.items():
    histories[name] = nl.train(new_network(), rule, x, d, epochs=200)
    print(f"{name:>20}: {histories[name].loss[-1]:.1e}")

marquardt = histories["Levenberg–Marquardt"]
other_losses = [history.loss[-1] for history in histories.values() if history is not marquardt]
assert 100 * marquardt.loss[-1] < min(other_losses)
assert (np.diff(marquardt.loss) < 0).all()  # a step that does not help is never taken

# %%
figure, (left, right) = plots.panels(1, 2, size=(10, 3.8))
plots.training_curves(histories, ax=left)
epoch_numbers = range(1, marquardt.epochs + 1)
right.semilogy(epoch_numbers, marquardt.mu)
right.set(xlabel="epoch", ylabel="μ after the step")
plots.show(figure, "11_race")

# %% [markdown]
# ## Two failures
#
# Epochs are not equally dear. For $N$ weights and $n$ samples, a gradient costs about $nN$ multiplications.
# Forming $J^T J$ costs about $nN^2$, and solving the equations about $N^3$. That is a bargain for a few
# hundred weights, and out of reach for a large network.

# %%
print("\nToo many weights")
try:
    nl.train(new_network(hidden=5000), rules.LevenbergMarquardt(), x, d)
except nl.InputError as error:
    print(error)

# %% [markdown]
# The second failure comes from success. Given few and noisy samples, the method fits the noise as well.

# %%
print("\nToo good a fit")
rng = np.random.default_rng(0)
train_x = x[::4]  # every fourth point
noise = rng.normal(0, 0.3, size=len(train_x))
train_d = d[::4] + noise
net = new_network(hidden=20)
history = nl.train(net, rules.LevenbergMarquardt(), train_x, train_d)
training_error = history.loss[-1]
y = net(x).ravel()
true_error = np.mean((d - y) ** 2)
print(f"The error is {training_error:.0e} on the 25 noisy samples, but {true_error:.2f} on the true curve.")
assert training_error < 1e-6 and true_error > 0.03

figure, ax = plots.panels()
ax.plot(x, d, label="the true curve")
ax.plot(x, y, label="the network")
ax.plot(train_x, train_d, "k.", label="samples")
ax.set(xlabel="x", ylabel="y")
ax.legend(frameon=False)
plots.show(figure, "11_noise")

# %% [markdown]
# ## Summary
#
# - Levenberg–Marquardt solves a damped linear problem at each step, and so crosses valleys in a few epochs.
# - $\mu$ moves it between Gauss–Newton and gradient descent. There is no rate to choose.
# - It suits the squared error and small networks. For large ones, use Adam or the conjugate gradient.
# - A low training error is not the aim. Lesson 12 takes that up.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **11.1**, by hand. The model $y = w x$ starts at $w = 0$, with the samples $1 \to 2$ and $2 \to 4$. Give
#   $w$ after one step with $\mu = 5$.
# - **11.2**, in code. `damped_step(jacobian, e, mu)` should return the change of the weights.


# %%
def damped_step(jacobian, e, mu):
    raise NotImplementedError


nl.course.check("11.1", ...)
nl.course.check("11.2", damped_step)

# %% [markdown]
# To go further:
#
# 1. By hand: make the second step of the small example, with $\mu = 0.2$. Check it with `epochs=2`.
# 2. By hand: show that one step with $\mu = 0$ solves any linear least-squares problem of full rank.
# 3. Write the method in ten lines, with `net.jacobian(x)` and `np.linalg.solve`, and compare the losses.
# 4. Repeat the race with 10, 100 and 500 hidden neurons, giving each rule `time_limit=1`. Who wins?
#
# ## Sources
#
# - Marquardt (1963), An algorithm for least-squares estimation of nonlinear parameters.
# - Hagan and Menhaj (1994), Training feedforward networks with the Marquardt algorithm.
