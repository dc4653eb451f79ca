# %% [markdown]
# # 49. Assisted control
#
# A factory has a PID controller that has run safely for years. It is slow, but nobody will let you replace it
# with a neural network. Can a network work beside it, and make the loop better? And if the input costs money,
# as fuel or coolant does, can the network learn to save some?
#
# **After this lesson you will be able to**
#
# - add an inverse model to a PID loop, and say which part of the work each of them does,
# - let the PID teach the inverse while the plant runs,
# - train an *optimal* controller, and say exactly what it is optimal for.
#
# **You need first:** loads, the PID controller, IAE and effort (lesson 48), plant models (lesson 27), and
# inverses, reference models and specialised training (lesson 28).

# %%
import numpy as np
from scipy.optimize import minimize

import neurolab_ro as nl
from neurolab_ro import control, plots
from neurolab_ro.plots.diagrams.assisted_control import feedforward_loop, hierarchical_loop, optimal_training

nl.course.begin()

# %% [markdown]
# ## Feedforward: act before there is an error
#
# Feedback has one weakness: it acts only after an error has appeared. But a change of the reference is no
# surprise, since we make it ourselves. A driver who sees a bend turns the wheel at once, and does not wait
# until the car has left its lane. An input that is computed from the reference alone is called *feedforward*.
# (The word has nothing to do with feedforward networks.) We let an inverse supply this input,
# $u_\text{ff}$, and we let the PID add its feedback, $u_\text{fb}$.

# %%
plots.show(feedforward_loop(), "49_feedforward")

# %% [markdown]
# As in lesson 28, a reference model turns the reference $r$ into a gentle path of targets,
# $y^*(t+1) = p\,y^*(t) + (1 - p)\,r(t+1)$. The PID works on the error $e(t) = y^*(t) - y(t)$, and its brake,
# the derivative term, works on the change of that error, so that it does not resist a movement that we have
# planned. Notice that no arrow leads from the output to the inverse $G$. Where the inverse of lesson 28 saw
# measured outputs, this one sees earlier targets:
#
# $$u(t) = u_\text{ff}(t) + u_\text{fb}(t), \qquad u_\text{ff}(t) = G\big(y^*(t+1),\ y^*(t), \dots\big).$$
#
# To see how the two share the work, take the simulated water heater of lesson 48, with $a = 0.8$, $b = 0.4$
# and a load $\ell$. Its exact inverse gives $u_\text{ff} = (y^*(t+1) - a\,y^*(t))/b$. We write the plant's
# equation, and below it the inverse's, solved for the next target:
#
# $$\begin{aligned}
# y(t+1) &= a\,y(t) + b\,(u_\text{ff} + u_\text{fb} + \ell), \\
# y^*(t+1) &= a\,y^*(t) + b\,u_\text{ff}.
# \end{aligned}$$
#
# When we subtract the first line from the second, $u_\text{ff}$ cancels. With a P controller,
# $u_\text{fb} = k_p\,e$, we are left with
#
# $$e(t+1) = a\,e(t) - b\,(u_\text{fb} + \ell) = (a - b\,k_p)\,e(t) - b\,\ell .$$
#
# This equation tells us three things. First, the reference has gone from it. If there is no load and the
# error starts at 0, it stays at 0, however the target moves. Second, the load is still there, and only the
# feedback fights it. Third, the pole is $a - b\,k_p$, just as it was without the inverse. If the inverse is
# wrong, its miss is added to the input, and acts as one more load. So in a linear loop, **a fixed feedforward
# can never spoil the stability**. That is why the factory may allow it.
#
# ## Hierarchical control: the feedback as a teacher
#
# With a perfect inverse and no load, the feedback has nothing to do. So whatever the feedback adds shows us
# what the inverse has missed, and we can train the inverse on it. Kawato and his colleagues proposed this in
# 1987, as a model of how we learn a movement: at first we correct it all the time, and with practice we make
# it correctly from the start. Their *hierarchical controller* has three levels.

# %%
plots.show(hierarchical_loop(), "49_hierarchical")

# %% [markdown]
# **The outer loop** is the PID. Together with the inverse, it proposes the input
# $u_\text{o} = u_\text{ff} + u_\text{fb}$.
#
# **The inner loop** tries this input on the forward model $F$, before the plant gets it. The model predicts
# the output $\hat y(t+1)$. One more unit of input would raise that by the slope $\partial \hat y/\partial u$,
# so we divide the predicted error by the slope to find the missing input $\Delta u$. The model may be wrong,
# so we add only a share $\kappa$ (the Greek letter kappa) of it:
#
# $$\Delta u = \frac{y^*(t+1) - \hat y(t+1)}{\partial \hat y / \partial u}, \qquad
# u = u_\text{o} + \kappa\,\Delta u .$$
#
# This loop is quicker than the outer one, since it corrects an error that has not happened yet.
#
# **The inverse** learns to give the whole input $u$ by itself. We treat $u$ as the right answer, a fixed
# number, so its loss is $\frac12 (u - u_\text{ff})^2$. Gradient descent moves the weights along
# $(u - u_\text{ff})\,\partial u_\text{ff}/\partial w$. As in lesson 28, we divide by the squared length of
# the vector of slopes, so that the answer moves by the share $\eta$ of its error:
#
# $$\Delta w = \eta\,(u - u_\text{ff})\;
# \frac{\partial u_\text{ff} / \partial w}{\lVert \partial u_\text{ff} / \partial w \rVert^2}.$$
#
# This is called *feedback-error learning*, because $u - u_\text{ff}$ is just what the two feedback loops have
# added. It is already in the units of the input, so nothing has to be sent back through the plant. The model
# $F$ goes on learning by the same rule, from its own error $y - \hat y$.
#
# ## A worked example
#
# The heater's inverse is a linear neuron, $u_\text{ff} = w_1\,y^*(t+1) + w_2\,y^*(t)$. Its vector of slopes
# is therefore its input, $x = (y^*(t+1),\ y^*(t))$. Its weights are $(2, -1.5)$, where $(2.5, -2)$ would be
# right. The target moves from 2 to 3, and the temperature is 1.8. The model is exact, and we take
# $k_p = 1.5$, $\kappa = 0.25$ and $\eta = 0.5$.
#
# | step | calculation |
# |---|---|
# | feedforward | $u_\text{ff} = 2 \cdot 3 - 1.5 \cdot 2 = 3$ |
# | outer loop | $u_\text{o} = 3 + 1.5 \cdot (2 - 1.8) = 3.3$ |
# | the model predicts | $\hat y = 0.8 \cdot 1.8 + 0.4 \cdot 3.3 = 2.76$ |
# | inner loop | $u = 3.3 + 0.25 \cdot (3 - 2.76)/0.4 = 3.45$ |
# | the inverse learns | $\Delta w = 0.5 \cdot 0.45 \cdot (3,\ 2)/13 = (0.052,\ 0.035)$ |
#
# A plain feedforward controller would stop after the second row. The new weights are $(2.052, -1.465)$. For
# the same targets they give 3.225, which is halfway from 3 to 3.45.
#
# ## From scratch
#
# The second function below is the table in a loop. With `inner=0` and `rate=0` it is plain feedforward.

# %%
HEATER_A = 0.8
HEATER_B = 0.4
HEATER_KP = 1.5
POLE = 0.7  # This is the pole of every reference model in this lesson.
TINY = 1e-12  # This keeps us from dividing by zero while both targets are 0.


def targets_for(reference):
    """Return the path of the reference model, which starts at the reference's first value."""
    targets = [reference[0]]
    for r in reference[1:]:
        targets.append(POLE * targets[-1] + (1 - POLE) * r)
    return np.array(targets)


def run_assisted(w, targets, y=0.0, inner=0.0, rate=0.0, load=0.0):
    """Lead the heater from the output y along the targets. Return its outputs and the inverse's weights."""
    outputs = [y]
    for t in range(len(targets) - 1):
        x = np.array([targets[t + 1], targets[t]])
        feedforward_u = w @ x
        outer_u = feedforward_u + HEATER_KP * (targets[t] - y)

        predicted_y = HEATER_A * y + HEATER_B * outer_u
        missing_u = (targets[t + 1] - predicted_y) / HEATER_B
        u = outer_u + inner * missing_u

        w = w + rate * (u - feedforward_u) * x / (x @ x + TINY)
        y = HEATER_A * y + HEATER_B * (u + load)  # The plant answers.
        outputs.append(y)
    return np.array(outputs), w


_, example_w = run_assisted(np.array([2, -1.5]), targets=[2, 3], y=1.8, inner=0.25, rate=0.5)
print(f"The worked example gives the weights {example_w.round(3)}.")

# %% [markdown]
# In the library, the two controllers are `Feedforward` and `Hierarchical`. Each takes a model and a PID, and
# trains its inverse on the model by generalised training. As in our function, `inner` is $\kappa$ and `rate`
# is $\eta$. We compare them with our loop, under a load. The library's inverse sees more targets than ours,
# and so would learn by other steps. For this comparison we therefore use the exact inverse, and switch the
# learning off. As in lesson 28, `drift=0` switches off a filter for the noise, which lesson 50 will explain.

# %%
EXACT_W = np.array([1 / HEATER_B, -HEATER_A / HEATER_B])

heater = control.LinearPlant([HEATER_A], [HEATER_B])
heater_model = control.PlantModel.linear([HEATER_A], [HEATER_B])
p_controller = control.PID(kp=HEATER_KP)
heater_reference = np.repeat([0.0, 4.0, 1.0], 15)  # Each level is held for 15 steps.

feedforward = control.Feedforward(heater_model, p_controller, pole=POLE)
hierarchical = control.Hierarchical(heater_model, p_controller, pole=POLE, inner=0.25, rate=0, drift=0)
differences = []
for controller, inner in [(feedforward, 0), (hierarchical, 0.25)]:
    our_y, _ = run_assisted(EXACT_W, targets_for(heater_reference), inner=inner, load=-1)
    library_y = control.simulate(heater, controller, heater_reference, load=-1).y
    differences.append(np.abs(our_y - library_y).max())
print(f"Our outputs differ from the library's by at most {max(differences):.1g}.")

# %% [markdown]
# Now we let our inverse learn. It starts with both weights at 0, so that at first the P controller works
# alone. We repeat the same short exercise, as a person would, with a new random level every 5 steps.

# %%
ROUNDS = 80
practice_targets = targets_for(control.random_steps(100, (0, 5), hold=5))

learned_w = np.zeros(2)
round_errors = []
for _ in range(ROUNDS):
    outputs, learned_w = run_assisted(learned_w, practice_targets, y=practice_targets[0], rate=0.2)
    round_errors.append(np.abs(practice_targets - outputs).mean())
print(f"\nIn {ROUNDS} rounds, the mean error goes from {round_errors[0]:.3f} to {round_errors[-1]:.3f}.")
print(f"The weights are now {learned_w.round(2)}, and the exact ones are {EXACT_W}.")

# %% [markdown]
# The network has found the inverse of the heater, with no teacher but a P controller, and the plant
# was under control the whole time.
#
# ## Optimal control: a price on the input
#
# So far we have asked only for a small error. But power costs money, and a valve that moves wears out. In
# *optimal control* we write all our wishes into one loss, which is called the *cost* $J$, and we seek the
# controller that makes it least. For a run of $N$ steps we take
#
# $$J = \frac1N \sum_t \Big(e(t)^2 + \rho_u\,u(t)^2 + \rho\,\Delta u(t)^2\Big).$$
#
# From here on, $\Delta u(t) = u(t) - u(t-1)$ is the input's *move*. We choose the two prices, which are
# written with the Greek letter rho: $\rho_u$ is the price on the size of the input, and $\rho$ is the price
# on its moves. The controller is a network $G$ that sees the target and the measured past, as in lesson 28,
# and it works without a PID.

# %%
plots.show(optimal_training(), "49_optimal")

# %% [markdown]
# The training is specialised training with two more terms. The diagram shows that an input now reaches the
# cost along two paths: through the model and the error, and directly. Leave out the moves for a moment. The
# derivative of one step's $\frac12 (e^2 + \rho_u u^2)$ with respect to $u$ is
# $-e\,\partial y/\partial u + \rho_u u$, and so gradient descent gives
#
# $$\Delta w = \eta\,\Big(e\,\frac{\partial y}{\partial u} - \rho_u\,u\Big)\,\frac{\partial u}{\partial w}.$$
#
# The first term pulls the output toward the target, as before. The second pulls the input toward 0. Since an
# input also changes all the later errors, the full gradient adds those up too, by backpropagation through
# time (lesson 25).
#
# Where do the two pulls balance? Let the reference stay at $r$ for a long time. In the steady state the input
# does not move, and $y = K u$, where $K$ is the plant's gain. Each step then costs
# $(r - K u)^2 + \rho_u u^2$. We set the derivative $-2K(r - K u) + 2\rho_u u$ to zero, and have
#
# $$u = \frac{K\,r}{K^2 + \rho_u}, \qquad y = \frac{K^2}{K^2 + \rho_u}\; r .$$
#
# **With a price on its input, the optimal controller stops short of the reference on purpose.** The heater
# has $K = 2$. With $r = 5$ and $\rho_u = 0.5$, the best input is $10/4.5 = 2.22$, and the water settles at
# 4.44. A step costs $0.56^2 + 0.5 \cdot 2.22^2 = 2.78$. To hold exactly 5 would need $u = 2.5$, and would
# cost $0.5 \cdot 2.5^2 = 3.125$. The last half degree is not worth its price. The price on moves causes no
# such offset, since a steady input has no moves.
#
# Let us train the neuron $u = w_1\,y^* + w_2\,y$ on this cost. SciPy's `minimize` takes a function and a
# starting point. It finds gradients by finite differences (lesson 31), goes downhill, and returns the lowest
# point as `x`. In the library, $\rho_u$ is the `penalty` of `specialised_inverse`, and $\rho$ is its
# `move_penalty`. For now we put no price on the moves.

# %%
HEATER_PRICE = 0.5
training_targets = targets_for(control.random_steps(600, (0, 5), hold=20))


def run_neuron(w, targets):
    """Control the heater by u = w₁·y* + w₂·y. Return the inputs, and the outputs that they bring."""
    y = 0.0
    inputs = []
    outputs = []
    for target in targets:
        u = w[0] * target + w[1] * y
        y = HEATER_A * y + HEATER_B * u
        inputs.append(u)
        outputs.append(y)
    return np.array(inputs), np.array(outputs)


def heater_cost(w):
    """Return the cost J of these weights on the training targets."""
    u, y = run_neuron(w, training_targets)
    return np.mean((training_targets - y) ** 2 + HEATER_PRICE * u**2)


optimal_w = minimize(heater_cost, EXACT_W).x
constant_reference = np.full(50, 5.0)
_, our_optimal_y = run_neuron(optimal_w, constant_reference)

heater_inverse = control.specialised_inverse(heater_model, (0, 5), penalty=HEATER_PRICE, move_penalty=0)
library_optimal_y = control.simulate(heater, control.DirectInverse(heater_inverse), constant_reference).y
print(f"\nOur neuron settles at {our_optimal_y[-1]:.2f}, and the library's at {library_optimal_y[-1]:.2f}.")

# %% [markdown]
# Both settle close to the 4.44 of the formula. They do not hit it exactly, because each was trained on its
# own random references, which never stayed constant for long.
#
# ## An experiment: a chemical reactor
#
# From now on we use a harder plant, a simulated *stirred tank*. A liquid flows through it, and carries a
# chemical that reacts in the tank and gives off heat. The output $y$ is the concentration of the chemical
# that is left, in moles per litre. The input $u$ is the flow of coolant through a coil, from 90 to 110 litres
# a minute. With the temperature $\theta$ (theta) in kelvins and the time in minutes, the equations are
#
# $$\begin{aligned}
# \frac{dy}{dt} &= 1 - y - k\,y, & k &= 7.2 \cdot 10^{10}\,\exp(-10000/\theta), \\
# \frac{d\theta}{dt} &= (1 + c)\,(350 - \theta) + 200\,k\,y, & c &= 0.01\,u\,\big(1 - \exp(-700/u)\big).
# \end{aligned}$$
#
# In the first line, the chemical flows in at the concentration 1, flows out, and is used up at the rate
# $k\,y$, which rises steeply with the temperature. In the second, the inflow and the coolant pull the
# temperature toward 350, and the reaction heats the tank. So more coolant means a slower reaction, and a
# higher concentration. `control.StirredTank` solves these equations, with one step every 0.1 minutes. It
# starts at $y = 0.1$. We identify it as in lesson 27, three times over, and linearise the first model at two
# levels.

# %%
NOISE = 0.0002
ROWS = 1000
SEEDS = range(3)  # These count from 0, since each is also the position of its model in a list.


def tank_experiment(seed):
    """Return random inputs, and the tank's measured answer to them."""
    tank = control.StirredTank(noise=NOISE, random_state=seed)
    u = control.random_steps(ROWS, tank.limits, random_state=seed)
    return u, tank.respond(u)


models = []
for seed in SEEDS:
    u, y = tank_experiment(seed)
    models.append(control.identify(u=u, y=y, order=2, delay=1, random_state=seed))

print()
linear_at = {}
for level in [0.075, 0.12]:
    linear = models[0].linearise(level, models[0].steady_input(level))
    linear_at[level] = linear
    pole_size = np.abs(linear.poles).max()
    print(f"At y = {level}, the gain is {linear.gain:.4f}, and the poles have the size {pole_size:.2f}.")

# %% [markdown]
# At the top of the range, the gain is almost twice as large as at the bottom. The complex poles are also
# close to the unit circle there, so that the tank swings for a long time after every push. We say that it
# *rings*.
#
# We need a PID for the factory. A controller is called *robust* if its loop stays stable when the plant
# differs from the model. `control.robust_pid(model)` linearises the model at five levels, and tries many
# pairs of $k_p$ and $k_i$, with $k_d = 0$. It keeps the pairs whose loop would stay stable at all five levels
# even if the model were clearly wrong, for example by 50% in its gain, and that pass little noise to the
# input. Of these it returns the pair with the largest $k_i$, which removes a load soonest. On a plant that
# rings, this is a very cautious controller, in which a slow integrator does nearly all the work.
#
# `control.feedforward_inverse(model)` trains the inverse, so that both of our controllers can start from the
# same one. A change of the flow shows very little after one step, so this inverse sees the five targets from
# $y^*(t+2)$ back to $y^*(t-2)$. For that it would read $r(t+2)$, while the PID reads only $r(t+1)$. Such
# *preview* is useful if the reference is a plan that is known beforehand. But for a fair race we pass
# `preview=False`, as in lesson 28. Every controller is then told only $r(t+1)$, and uses it in place of the
# later values.

# %%
TEST_SEED = 100
test_tank = control.StirredTank(noise=NOISE, random_state=TEST_SEED)
test_reference = np.repeat([0.1, 0.118, 0.09, 0.078, 0.105, 0.085], 30)


def follow(controller):
    """Return the run of this controller on the test reference, without preview."""
    return control.simulate(test_tank, controller, test_reference, preview=False)


assisted_runs = {"PID alone": [], "feedforward": [], "hierarchical": []}
for model in models:
    pid = control.robust_pid(model)
    inverse = control.feedforward_inverse(model)  # Both controllers start from copies of this inverse.
    assisted_runs["PID alone"].append(follow(pid))
    assisted_runs["feedforward"].append(follow(control.Feedforward(model, pid, inverse, POLE)))
    assisted_runs["hierarchical"].append(follow(control.Hierarchical(model, pid, inverse, POLE, drift=0)))

print(f"\nThese are medians of {len(SEEDS)} models.")
iae = {}
effort = {}
first_runs = {}
for name, runs in assisted_runs.items():
    iae[name] = np.median([run.iae for run in runs])
    effort[name] = np.median([run.effort for run in runs])
    first_runs[name] = runs[0]
    print(f"{name}: the IAE is {iae[name]:.3f}, and the effort is {effort[name]:.0f}.")
plots.show(plots.closed_loop(first_runs), "49_assisted")

# %% [markdown]
# In the upper panel, the robust PID alone creeps toward each level, and the reference has usually moved on
# before it arrives. With the same PID, feedforward cuts the IAE to about a third. The lower panel shows how:
# at each change of the reference, the inverse gives a sharp push, brakes, and goes almost straight to the
# flow that the new level needs. These moves take over ten times the effort.
#
# The inverse is not exact, and at the highest level its miss makes the tank ring. Feedforward cannot damp
# that, since it never sees the output. The hierarchical controller does a little better. The library chose a
# $\kappa$ of about 0.07 for it, and $\eta$ is 0.02. Exercise 49.6 asks whether the inner loop or the learning
# deserves the credit.
#
# On the tank, the inner loop differs from our formula in one point. The model's lookahead (lesson 28) is 2,
# so the loop takes the prediction $\hat y(t+2)$, with the input held, and its slope. But it still compares
# this prediction with the target $y^*(t+1)$, and not with $y^*(t+2)$. While the target moves, the inner loop
# therefore aims one step behind it.
#
# ## A failure: the optimal controller misses the reference
#
# Now we train three networks for the tank, with the prices $\rho_u = 0$, 0.1 and 1. The first is the
# specialised inverse of lesson 28. Concentrations and flows have very different sizes. So for a model that
# comes from an experiment, unlike our heater's, the library standardises both in the cost (lesson 32). The
# priced input is therefore the distance of the flow from its mean in the experiment, which is about 100. The
# price on moves stays at its default of 0.01.
#
# We judge each network by its IAE, and also by the cost $J$ at each of the three prices.

# %%
SPAN = (0.075, 0.12)  # These are the lowest and the highest reference that we train for.
PRICES = [0, 0.1, 1]
MOVE_PRICE = 0.01
EPOCHS = 5
experiment_u, experiment_y = tank_experiment(seed=0)


def train_optimal(price, seed=0):
    """Return a network that is trained with this price on its input, through the model of this seed."""
    return control.specialised_inverse(
        models[seed],
        SPAN,
        pole=POLE,
        penalty=price,
        move_penalty=MOVE_PRICE,
        epochs=EPOCHS,
        random_state=seed,
    )


def run_optimal(price, seed=0):
    """Train a network with this price, and return its run on the test reference."""
    return follow(control.DirectInverse(train_optimal(price, seed), POLE, integral=0, drift=0))


def cost_of(run, price):
    """Return the cost J of a run on the tank, in standardised units."""
    e = (targets_for(run.reference) - run.y) / experiment_y.std()
    u = (run.u - experiment_u.mean()) / experiment_u.std()
    return np.mean(e**2) + price * np.mean(u**2) + MOVE_PRICE * np.mean(np.diff(u) ** 2)


print(f"\nThese are medians of {len(SEEDS)} trainings. J is given at the prices {PRICES}.")
optimal_iae = {}
costs = {}
optimal_runs = {}
for trained_price in PRICES:
    runs = [run_optimal(trained_price, seed) for seed in SEEDS]
    optimal_runs[f"price {trained_price}"] = runs[0]
    optimal_iae[trained_price] = np.median([run.iae for run in runs])
    costs[trained_price] = np.zeros(len(PRICES))
    for column, judged_price in enumerate(PRICES):
        costs[trained_price][column] = np.median([cost_of(run, judged_price) for run in runs])
    rounded_costs = costs[trained_price].round(3)
    print(f"Trained at {trained_price:.2f}: IAE = {optimal_iae[trained_price]:.3f} and J = {rounded_costs}.")


def draw_price(price):
    """Return a figure of the optimal controllers, with this price in place of the last of PRICES."""
    shown_runs = {}
    for shown_price in [*PRICES[:-1], price]:  # The star puts the items of a list into the new one.
        name = f"price {shown_price}"
        shown_runs[name] = optimal_runs[name] if name in optimal_runs else run_optimal(shown_price)
    return plots.closed_loop(shown_runs)


plots.slider(draw_price, "49_prices", price=[0.01, 0.03, 0.3, 1, 3, 10], start=PRICES[-1])

# %% [markdown]
# With no price, the IAE is the lowest of this lesson. But the higher the price, the worse it is, and the
# figure shows why. With the price 1, the flow stays near 100. That flow would hold the output at about 0.09,
# and the output goes only half of the way from there to each reference. Our formula predicts this. The tank's
# gain is about 0.0035, and the standard deviations of $u$ and $y$ are about 5.7 and 0.02. In standardised
# units the gain is therefore $K = 0.0035 \cdot 5.7/0.02 \approx 1$, and $K^2/(K^2 + \rho_u)$ is a half. With
# the price 0.1, the output goes about nine tenths of the way.
#
# The slider sets the price of the third run. Test the formula with it: at the price 3, the output should go a
# quarter of the way. At 10, the input hardly moves at all.
#
# Has the training failed? Read the three columns of $J$ from top to bottom. In each column, the least cost
# belongs to the network that was trained at that price. Each network is the best of the three at what it was
# asked to do. The IAE asks for something else: it charges nothing for the input, and it compares the output
# with the reference itself, and not with the gentle target.
#
# So **"optimal" does not mean "best". It means "least in one stated cost"**, as far as the model is right and
# the training has found the minimum. The cure is to state the cost that you really have. If the reference
# must be met exactly, set $\rho_u = 0$, and calm the input with the price on its moves. The controller of
# lesson 29 does just that.
#
# ## Summary
#
# - Feedforward computes an input from the targets alone. It follows the reference, and the feedback deals
#   with loads and with the errors of the inverse.
# - A hierarchical controller adds an inner loop through a model. Its inverse learns from the input that the
#   feedback loops have added.
# - An optimal controller minimises a cost that puts prices on the error, the input and the input's moves. A
#   price on the input leaves an offset on purpose, and so raises the IAE.
# - A robust controller keeps a margin against errors of the model, and pays for it with speed.
# - Preview is knowledge of the coming reference. In a fair comparison, all controllers have the same.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, and run it. Give numbers to two
# decimals, and several numbers as a list.
#
# - **49.1**, by hand. The plant $y(t+1) = 0.6\,y(t) + 0.5\,u(t)$ has its exact inverse as feedforward, beside
#   a P controller with $k_p = 0.8$. The target moves from $y^*(t) = 2$ to $y^*(t+1) = 3$, and $y(t) = 1.5$.
#   Give $u_\text{ff}$, the whole input $u$, and the next error $e(t+1)$.
# - **49.2**, in code. `run_cost(targets, y, u, before, price, move_price)` should return the cost $J$ of a
#   run, with nothing standardised. The three arrays are equally long, and the errors are `targets - y`. The
#   number `before` is the input before the run, from which the first move is measured.
# - **49.3**, by hand. The plant $y(t+1) = 0.8\,y(t) + 0.6\,u(t)$ has an optimal controller with $\rho_u = 3$.
#   The reference stays at 8. Give the steady input, the steady output, and the cost of one step.
# - **49.4**, in code. `learn_from_feedback(w, targets, a, b, kp, rate)` should train the inverse
#   $u_\text{ff} = w_1\,y^*(t+1) + w_2\,y^*(t) + w_3$, which has a bias, by the lesson's rule for
#   feedback-error learning, with `rate` as $\eta$. It works beside a P controller, with no inner loop. The
#   plant is $y(t+1) = a\,y(t) + b\,u(t)$, and starts at $y = 0$. The array `targets` holds
#   $y^*(0), y^*(1), \dots$ Make a step for each target but the last, and return the three weights.


# %%
def run_cost(targets, y, u, before, price, move_price):
    raise NotImplementedError


def learn_from_feedback(w, targets, a, b, kp, rate):
    raise NotImplementedError


print()
nl.course.check("49.1", ...)
nl.course.check("49.2", run_cost)
nl.course.check("49.3", ...)
nl.course.check("49.4", learn_from_feedback)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **49.5**. Does feedforward help against a load? Hold the tank at 0.1 for 200 steps, with a load of $-2$
#   from step 50 on. Compare the IAE of `control.robust_pid(models[0])` alone with that of a `Feedforward`
#   controller that has the same PID. Explain the result with the equation for $e(t+1)$.
# - **49.6**. Build the hierarchical controller for each of the `models` as the lesson does, once with
#   `inner=0` and once with `rate=0`. Find the median IAE of each kind with `follow`. Is it the inner loop or
#   the learning that improves on plain feedforward?
# - **49.7**. Can an integrator mend the optimal controller? Train a network with `train_optimal(price=1)`,
#   and put it into `DirectInverse` with `drift=0`, once with `integral=0` and once with `integral=0.05`. Hold
#   the reference at 0.11 for 300 steps. Compare the last outputs, and the costs `cost_of(run, price=1)`.
#
# ## Sources
#
# - Kawato, Furukawa and Suzuki (1987), *A hierarchical neural-network model for control and learning of
#   voluntary movement*.
# - Nørgaard, Ravn, Poulsen and Hansen (2000), *Neural Networks for Modelling and Control of Dynamic Systems*.
# - The tank is from Morningred, Paden, Seborg and Mellichamp (1992), *An adaptive nonlinear predictive
#   controller*.
