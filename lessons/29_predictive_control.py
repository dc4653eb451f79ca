# %% [markdown]
# # 29. Predictive control
#
# A good driver looks far down the road. She knows where it bends, and how hard her car can brake, and so she
# slows down before the bend. None of our controllers has done this. They looked only one or two steps ahead.
# Can a controller *plan* a whole sequence of inputs? In this last lesson we build one that does, and then we
# let it race against the others.
#
# **After this lesson you will be able to**
#
# - derive the best plan of inputs for a linear model, find it by hand, and program it,
# - explain how a plan takes account of limits and of a neural model, and choose its horizons,
# - compare controllers fairly, and explain why each one performs as it does.
#
# **You need first:** the controllers of lessons 48, 28, 49 and 50, least squares (lesson 31), and the
# Gauss–Newton method (lesson 11).

# %%
from copy import deepcopy

import numpy as np

import neurolab_ro as nl
from neurolab_ro import control, plots
from neurolab_ro.plots.diagrams.predictive_control import predictive_loop, receding_horizon

nl.course.begin()

# %% [markdown]
# ## The idea: plan far, act once, plan again
#
# A model can tell us what any sequence of inputs would bring. So we can search for the sequence that brings
# the output closest to the coming reference. We call it the *plan*.

# %%
plots.show(receding_horizon(), "29_receding_horizon")

# %% [markdown]
# The past is on the left of the vertical line, and the future on its right. We predict the output for $N_2$
# steps, the *prediction horizon*. The input may move in the first $N_u$ steps, the *control horizon*, and
# after that it is held. The green dotted curve shows what the output would do if the input did not move at
# all.
#
# The model is never exact, and a load may come at any time, so it would be unwise to carry out the whole
# plan. We apply only its first input. At the next step we measure the output, and make a new plan, which
# reaches one step further. This is called a *receding horizon*, and it is what gives the method its feedback.
# The whole method is *model predictive control*, or MPC.
#
# ## The derivation
#
# ### Step 1: the cost of a plan
#
# A plan consists of the moves $\Delta u(t), \dots, \Delta u(t + N_u - 1)$, where
# $\Delta u(t) = u(t) - u(t-1)$. Its cost is
#
# $$J = \sum_{k=N_1}^{N_2} \big(r(t+k) - \hat y(t+k)\big)^2 + \rho \sum_{k=0}^{N_u - 1} \Delta u(t+k)^2 .$$
#
# In words, we add up the squares of the predicted errors, and we pay the price $\rho$ for the square of each
# move. There is no price on the size of the input, since lesson 49 showed that such a price leaves an offset.
# The first step that counts, $N_1$, may be raised to skip a dead time. We keep $N_1 = 1$.
#
# ### Step 2: the predictions
#
# In a linear plant, the effects of different causes add up. So we can split each prediction into two parts.
# The first is the *free response* $\hat y_0$, the dotted curve. We get it by running the model from the
# present output, with the input held at $u(t-1)$. For a model of order 1,
#
# $$\hat y_0(t+k) = a\,\hat y_0(t+k-1) + b\,u(t-1) + m, \qquad \hat y_0(t) = y(t).$$
#
# Here $m$ is the mismatch of lesson 50, which removes the offset under a load. Without noise, we can simply
# take the amount by which the model missed the present output, $m = y(t) - a\,y(t-1) - b\,u(t-1)$.
#
# The second part is the effect of the moves. A move raises the input, and leaves it raised, so it is a step.
# Let $h_1, h_2, \dots$ be the plant's step response (lesson 48). Then a move $\Delta u$ adds $h_k\,\Delta u$
# to the output $k$ steps later. With $N_2 = 3$ and $N_u = 2$, the predictions are
#
# $$\begin{aligned}
# \hat y(t+1) &= \hat y_0(t+1) + h_1\,\Delta u(t), \\
# \hat y(t+2) &= \hat y_0(t+2) + h_2\,\Delta u(t) + h_1\,\Delta u(t+1), \\
# \hat y(t+3) &= \hat y_0(t+3) + h_3\,\Delta u(t) + h_2\,\Delta u(t+1).
# \end{aligned}$$
#
# We collect the predictions, the references and the moves in vectors, and write this as
#
# $$\hat y = \hat y_0 + D\,\Delta u, \qquad
# D = \begin{pmatrix} h_1 & 0 \\ h_2 & h_1 \\ h_3 & h_2 \end{pmatrix}.$$
#
# The *dynamic matrix* $D$ has a row for each prediction, and a column for each move. Each column is the step
# response, and starts one row lower than the column before it.
#
# ### Step 3: the best plan
#
# Call $e_0 = r - \hat y_0$ the *gap*. It holds the errors that would come if we did nothing. With the moves,
# the errors are $r - \hat y = e_0 - D\,\Delta u$. A sum of squares is the squared length of a vector, so the
# cost and its gradient are
#
# $$J = \lVert e_0 - D\,\Delta u \rVert^2 + \rho\,\lVert \Delta u \rVert^2, \qquad
# \frac{\partial J}{\partial \Delta u} = -2\,D^\top (e_0 - D\,\Delta u) + 2\rho\,\Delta u .$$
#
# To see where $D^\top$ comes from, take one move. It lowers each error by the matching element of its column
# of $D$. So the derivative of the squared errors is $-2$ times the dot product of that column with the
# errors, and $D^\top$ makes these dot products for all the columns at once. We set the gradient to zero, and
# move the terms with $\Delta u$ to the left. With the identity matrix $I$,
#
# $$(D^\top D + \rho\,I)\,\Delta u = D^\top e_0 .$$
#
# These are the normal equations of least squares, with the price added to the diagonal. We are fitting
# shifted step responses to the gap, and $\rho$ keeps the moves small, just as weight decay keeps weights
# small (lesson 12). With a single move, $D$ is one column, and the equations become
#
# $$\Delta u = \frac{\sum_k h_k\,e_0(t+k)}{\sum_k h_k^2 + \rho}.$$
#
# If also $N_2 = 1$, only $h_1 = b$ is left, and this is the minimum-variance law of lesson 50. That
# controller is thus a predictive one with the shortest possible plan.
#
# ## A worked example
#
# The plant is $y(t+1) = 0.5\,y(t) + 2\,u(t)$. Its output is 8, its last input was 1, and there is no
# mismatch. We want 10, and we take $N_2 = 3$, $N_u = 2$ and $\rho = 2$.
#
# | $k$ | step response $h_k$ | free response $\hat y_0$ | gap $e_0$ |
# |---|---|---|---|
# | 1 | $2$ | $0.5 \cdot 8 + 2 = 6$ | $4$ |
# | 2 | $0.5 \cdot 2 + 2 = 3$ | $0.5 \cdot 6 + 2 = 5$ | $5$ |
# | 3 | $0.5 \cdot 3 + 2 = 3.5$ | $0.5 \cdot 5 + 2 = 4.5$ | $5.5$ |
#
# The columns of $D$ are $(2,\ 3,\ 3.5)$ and $(0,\ 2,\ 3)$. Their dot products with themselves are 25.25 and
# 13, and with each other 16.5. Their dot products with the gap are 42.25 and 26.5. We add $\rho = 2$ to the
# diagonal, and have
#
# $$\begin{aligned}
# 27.25\,\Delta u(t) + 16.5\,\Delta u(t+1) &= 42.25, \\
# 16.5\,\Delta u(t) + 15\,\Delta u(t+1) &= 26.5 .
# \end{aligned}$$
#
# The first equation minus 1.1 times the second gives $9.1\,\Delta u(t) = 13.1$. So $\Delta u(t) = 1.44$, and
# then $\Delta u(t+1) = 0.18$. This plan predicts the outputs 8.9, 9.7 and 10.1. We apply
# $u(t) = 1 + 1.44 = 2.44$, and throw the second move away.
#
# ## From scratch
#
# The step response and the free response are both runs of the model with a constant input, so one function
# gives both. A second function makes the plan.


# %%
def held_response(a, b, y, u, mismatch, steps):
    """Return the model's next outputs, starting from y, while the input stays at u."""
    outputs = []
    for _ in range(steps):
        y = a * y + b * u + mismatch
        outputs.append(y)
    return np.array(outputs)


def plan_moves(a, b, y, previous_u, mismatch, coming_r, nu, price):
    """Return the nu best moves. The prediction horizon is the length of coming_r."""
    n2 = len(coming_r)
    nu = min(nu, n2)  # A move beyond the horizon could change no prediction.
    h = held_response(a, b, y=0, u=1, mismatch=0, steps=n2)
    D = np.zeros((n2, nu))
    for column in range(nu):
        D[column:, column] = h[: n2 - column]
    gap = coming_r - held_response(a, b, y, previous_u, mismatch, n2)
    return np.linalg.solve(D.T @ D + price * np.eye(nu), D.T @ gap)


example_moves = plan_moves(a=0.5, b=2, y=8, previous_u=1, mismatch=0, coming_r=np.full(3, 10), nu=2, price=2)
print(f"The worked example gives the moves {example_moves.round(2)}.")

# %% [markdown]
# Now we put the planner in a loop with the simulated water heater of lesson 48,
# $y(t+1) = 0.8\,y(t) + 0.4\,u(t)$. The reference rises to 5 after 15 minutes, and a load comes after 35. In
# the library the controller is `Predictive`, and $N_2$, $N_u$ and $\rho$ are its `n2`, `nu` and
# `move_penalty`.

# %%
HEATER_A = 0.8
HEATER_B = 0.4
N2 = 10
NU = 8
PRICE = 0.1


def run_predictive(reference, loads, limits=(-np.inf, np.inf)):
    """Control the heater from rest, and cut each input to the limits. Return the outputs and the inputs."""
    extended = np.append(reference, np.full(N2, reference[-1]))  # The last reference is assumed to stay.
    y = 0.0
    u = 0.0
    mismatch = 0.0
    outputs = []
    inputs = []
    for t, load in enumerate(loads):
        coming_r = extended[t + 1 : t + 1 + N2]
        moves = plan_moves(HEATER_A, HEATER_B, y, u, mismatch, coming_r, NU, PRICE)
        u = np.clip(u + moves[0], *limits)
        outputs.append(y)
        inputs.append(u)

        predicted_y = HEATER_A * y + HEATER_B * u
        y = HEATER_A * y + HEATER_B * (u + load)  # The plant answers.
        mismatch = y - predicted_y
    return np.array(outputs), np.array(inputs)


heater_reference = np.repeat([0.0, 5.0], [15, 35])
heater_loads = np.repeat([0, 1], [35, 15])
our_y, our_u = run_predictive(heater_reference, heater_loads)

heater = control.LinearPlant([HEATER_A], [HEATER_B])
heater_model = control.PlantModel.linear([HEATER_A], [HEATER_B])
planner = control.Predictive(heater_model, n2=N2, nu=NU, move_penalty=PRICE)
library_run = control.simulate(heater, planner, heater_reference, load=heater_loads)
largest_difference = np.abs(our_u - library_run.u).max()
print(f"Our inputs differ from the library's by at most {largest_difference:.1g}.")

# %% [markdown]
# ## Planning within limits, and with a network
#
# Suppose that the heater has only 3 kilowatts. Our loop would make its plan as before, and then cut the input
# down to the limit. But that plan counts on power that will never come. It is better to minimise $J$ only
# among the plans that are possible, in which every input obeys $u_\text{low} \le u(t+k) \le u_\text{high}$.
#
# This is least squares with *constraints*, and it has no formula. The library takes the planned inputs as the
# unknowns, in place of their moves, and solves it in rounds. It holds at the limit the inputs that went
# beyond it, and solves the normal equations for the others. It lets a held input go again if moving it back
# inside would lower the cost, and repeats until nothing changes.

# %%
POWER_LIMITS = (0, 3)

cut_y, cut_u = run_predictive(heater_reference, heater_loads, POWER_LIMITS)
small_heater = control.LinearPlant([HEATER_A], [HEATER_B], limits=POWER_LIMITS)
limited_run = control.simulate(small_heater, planner, heater_reference, load=heater_loads)
cut_squares = np.sum((heater_reference - cut_y) ** 2)
limited_squares = np.sum((heater_reference - limited_run.y) ** 2)
print(f"\nThe squared errors add up to {cut_squares:.1f} if we cut the input afterward,")
print(f"and to {limited_squares:.1f} if the plan knows the limits.")

figure, (output_ax, input_ax) = plots.panels(2, sharex=True)
output_ax.plot(cut_y, label="cut afterward")
output_ax.plot(limited_run.y, label="planned within the limits")
output_ax.plot(heater_reference, "--", color="black", linewidth=1, drawstyle="steps-post", label="reference")
output_ax.set(ylabel="temperature y")
output_ax.legend()
input_ax.plot(cut_u, drawstyle="steps-post")
input_ax.plot(limited_run.u, drawstyle="steps-post")
input_ax.set(xlabel="minutes", ylabel="power u")
plots.show(figure, "29_limits")

# %% [markdown]
# Both controllers start to heat before the reference rises, since both read the coming reference, which
# lesson 49 called preview. But the one that knows its limits sees that the heating will be slow, and starts
# about a minute sooner. Its output is over halfway up when the reference jumps. Both remove the load that
# comes at 35 minutes.
#
# With a neural model $F$, the effects of the moves no longer simply add up, so we improve a guess instead.
# The guess $\Delta u$ is the rest of the plan that we made one step ago. We run the network with these moves,
# and get the predictions $\hat y$. The chain rule also gives the slope of each prediction with respect to
# each move. These slopes form a Jacobian, which we call $D$ again. If we add a small correction $c$ to the
# moves, the predictions become about $\hat y + D\,c$, so
#
# $$J \approx \lVert r - \hat y - D\,c \rVert^2 + \rho\,\lVert \Delta u + c \rVert^2 .$$
#
# As in step 3, we set the gradient with respect to $c$ to zero. The best correction solves
#
# $$(D^\top D + \rho\,I)\,c = D^\top (r - \hat y) - \rho\,\Delta u .$$
#
# This is one step of the Gauss–Newton method of lesson 11, in which we train the plan, and leave the weights
# alone. The library makes one such correction at each step, within the limits, and halves it if the cost
# would rise.

# %%
plots.show(predictive_loop(), "29_loop")

# %% [markdown]
# The diagram shows the whole controller. The optimiser sends a plan to the model, gets back the predictions
# and their slopes, and corrects the plan. Only the first input reaches the plant. Since real measurements are
# noisy, the predictions start from the estimates $\bar y$ and $m$ of the observer of lesson 50.
#
# ## A failure: too short a view
#
# The simulated plant $y(t+1) = 0.7\,y(t) - 0.1\,u(t) + 0.4\,u(t-1)$ first moves the wrong way. Its step
# response begins with $-0.1$, $0.23$ and $0.46$, and ends at 1. We send it to 1, with one move in each plan,
# and with inputs that are limited to the range from $-5$ to 5.

# %%
BACKWARD_A = [0.7]
BACKWARD_B = [-0.1, 0.4]


def run_backward_plant(n2):
    """Return the run of a predictive controller with this horizon, on the plant that starts the wrong way."""
    plant = control.LinearPlant(BACKWARD_A, BACKWARD_B, limits=(-5, 5))
    model = control.PlantModel.linear(BACKWARD_A, BACKWARD_B)
    return control.simulate(plant, control.Predictive(model, n2=n2, nu=1), reference=np.ones(25))


def draw_horizon(n2):
    """Print where the runs with the horizon 1 and with this horizon end, and return a figure of both."""
    horizon_runs = {"horizon 1": run_backward_plant(1), f"horizon {n2}": run_backward_plant(n2)}
    for name, run in horizon_runs.items():
        print(f"With the {name}, the last output is {run.y[-1]:.2f}.")
    return plots.closed_loop(horizon_runs)


print()
plots.slider(draw_horizon, "29_horizons", n2=[2, 3, 4, 6, 10, 20], start=10)

# %% [markdown]
# With $N_2 = 1$, the controller sees only $h_1 = -0.1$. It concludes that a lower input raises the output.
# For one step that is true, but then the output falls. The controller's only answer to a low output is a low
# input, so it stays at the lower limit, and the plant ends at $-5$. With $N_2 = 10$, it sees what a move does
# in the end. It accepts a small dip, and arrives at the reference.
#
# Move the slider to change the second horizon. On this plant, a horizon of 2 is already enough to arrive. A
# longer one makes the first input smaller, and the approach slower.
#
# So let $N_2$ cover the main part of the step response. A larger $N_u$ allows a more skilful plan, and costs
# more computing. A larger $\rho$ makes the input calmer and the loop slower. For the plant of the next
# section, the library's defaults are $N_2 = 10$, $N_u = 7$, and a very small $\rho$, which is a thousandth of
# the mean of the $h_k^2$.
#
# ## An experiment: all the controllers on one plant
#
# The plant is the simulated reactor of lesson 49, in which the flow of coolant $u$ sets the concentration
# $y$, by way of the temperature $\theta$:
#
# $$\begin{aligned}
# \frac{dy}{dt} &= 1 - y - k\,y, & k &= 7.2 \cdot 10^{10}\,\exp(-10000/\theta), \\
# \frac{d\theta}{dt} &= (1 + c)\,(350 - \theta) + 200\,k\,y, & c &= 0.01\,u\,\big(1 - \exp(-700/u)\big).
# \end{aligned}$$
#
# The table recalls the competitors. The lesson beside each has its diagram and its derivation. $G$ is an
# inverse, and $y^*$ is a target. All the reference models have the pole 0.7. Feedback linearisation and pole
# placement have two poles at 0.6, and the optimal controller has the price $\rho_u = 0.1$.
#
# | controller | lesson | its law, in short |
# |---|---|---|
# | tuned PID, robust PID | 48, 49 | $u = k_p\,e + k_i \sum e - k_d\,\Delta y$ |
# | direct inverse | 28 | $u = G(y^*, y)$, with an integrator |
# | adaptive inverse | 28 | $u = G(y^*, y)$, and $G$ goes on learning |
# | internal model | 28 | $u = G(y^*, \hat y)$, and $y^*$ is lowered by $y - \hat y$ |
# | feedforward | 49 | $u = G(y^*) + u_\text{fb}$, with the tuned PID |
# | hierarchical | 49 | the same, with an inner loop and with learning |
# | optimal | 49 | $u = G(y^*, y)$, trained on $e^2 + \rho_u u^2 + \rho\,\Delta u^2$ |
# | feedback linearisation | 50 | $u = (y^* - f)/g$ |
# | pole placement | 50 | $R\,\Delta u = T\,r - S\,y$ |
# | minimum variance | 50 | $\Delta u = (r - \hat y_0)/b$ |
# | predictive | 29 | $(D^\top D + \rho\,I)\,\Delta u = D^\top e_0$ |
#
# To beat a badly tuned PID would prove nothing, so we let `control.tune_pid` search for good gains. It needs
# no model and no gradient. It keeps 30 PIDs, and measures the IAE of each by a run on the plant itself. In
# each *generation* it makes new candidates, by adding to a good PID's settings a part of the difference
# between two others, and keeps those that do better. This is called *differential evolution*. The setting
# `jitter=0.1` accepts an input that trembles with a standard deviation of up to a tenth of its range, and
# `lead=0` gives the PID no preview.
#
# The PID is tuned once, on a practice reference. All the networks come from the same experiment, which we
# repeat with three seeds. The test has a new reference and new noise.

# %%
NOISE = 0.0002
ROWS = 1000
SPAN = (0.075, 0.12)  # These are the lowest and the highest reference that we train for.
REFERENCE_POLE = 0.7
WANTED_POLES = (0.6, 0.6)
INPUT_PRICE = 0.1
SEEDS = range(3)


def tuned_pid(seed):
    """Return a PID that is tuned by trials on the tank."""
    tank = control.StirredTank(noise=NOISE, random_state=seed)
    practice = control.random_steps(400, SPAN, hold=40, random_state=seed)
    return control.tune_pid(tank, practice, lead=0, jitter=0.1, generations=15, random_state=seed)


def build_controllers(pid, seed):
    """Identify the tank, and return all the controllers by name. Three of them use this PID."""
    tank = control.StirredTank(noise=NOISE, random_state=seed)
    u = control.random_steps(ROWS, tank.limits, random_state=seed)
    model = control.identify(u=u, y=tank.respond(u), order=2, delay=1, random_state=seed)
    inverse = control.generalised_inverse(model)
    forward_inverse = control.feedforward_inverse(model)
    priced_inverse = control.specialised_inverse(
        model, SPAN, pole=REFERENCE_POLE, penalty=INPUT_PRICE, epochs=5, random_state=seed
    )
    return {
        "tuned PID": pid,
        "robust PID": control.robust_pid(model),
        "direct inverse": control.DirectInverse(inverse, REFERENCE_POLE),
        "adaptive inverse": control.AdaptiveInverse(model, inverse, REFERENCE_POLE),
        "internal model": control.InternalModel(model, inverse, REFERENCE_POLE),
        "feedforward": control.Feedforward(model, pid, forward_inverse, REFERENCE_POLE),
        "hierarchical": control.Hierarchical(model, pid, forward_inverse, REFERENCE_POLE),
        "optimal": control.DirectInverse(priced_inverse, REFERENCE_POLE, integral=0),
        "feedback linearisation": control.FeedbackLinearisation(model, WANTED_POLES),
        "pole placement": control.PolePlacement(model, WANTED_POLES, observer=0.7),
        "minimum variance": control.MinimumVariance(model),
        "predictive": control.Predictive(model),
    }


pid = tuned_pid(seed=0)
teams = [build_controllers(pid, seed) for seed in SEEDS]  # A team holds the twelve controllers of one seed.

# %% [markdown]
# We rank the controllers by their IAE without preview (lesson 49), so that all are told only the next
# reference. Then we run them again with preview. Two of them learn while they run, so every run gets a fresh
# copy, made by `deepcopy`.

# %%
TEST_SEED = 100
test_tank = control.StirredTank(noise=NOISE, random_state=TEST_SEED)
test_reference = np.repeat([0.1, 0.118, 0.09, 0.078, 0.105, 0.085], 30)


def follow(controller, preview=False):
    """Return the run of a copy of this controller on the test reference."""
    return control.simulate(test_tank, deepcopy(controller), test_reference, preview=preview)


runs = {}
preview_runs = {}
iae = {}
preview_iae = {}
effort = {}
for name in teams[0]:
    runs[name] = [follow(team[name]) for team in teams]
    preview_runs[name] = [follow(team[name], preview=True) for team in teams]
    iae[name] = np.median([run.iae for run in runs[name]])
    preview_iae[name] = np.median([run.iae for run in preview_runs[name]])
    effort[name] = np.median([run.effort for run in runs[name]])

ranking = sorted(iae, key=iae.get)  # These are the names, with the least IAE first.
print(f"\nThese are medians of {len(SEEDS)} teams.")
print("    controller                IAE   with preview   effort")
for rank, name in enumerate(ranking, start=1):
    print(f"{rank:2}. {name:22} {iae[name]:.4f} {preview_iae[name]:14.4f} {effort[name]:8.0f}")

figure, (iae_ax, effort_ax) = plots.panels(1, 2, size=(8, 4.2), sharey=True)
iae_ax.barh(ranking, [iae[name] for name in ranking], label="without preview")
iae_ax.plot([preview_iae[name] for name in ranking], ranking, "o", color="orange", label="with preview")
iae_ax.set(xlabel="IAE")
iae_ax.invert_yaxis()
iae_ax.legend()
effort_ax.barh(ranking, [effort[name] for name in ranking], color="grey")
effort_ax.set(xlabel="effort, without preview")
plots.show(figure, "29_ranking")

# %% [markdown]
# The left panel shows the error, and the right one the effort. Shorter bars are better in both. The orange
# dots show the IAE with preview. To understand the ranks, we need a unit for the IAE. The five jumps of the
# reference add up to 0.105, and a step lasts 0.1 minutes. A controller that follows perfectly, but one step
# late, misses each jump for one step, and so has an IAE of $0.105 \cdot 0.1 = 0.0105$. If we divide any IAE
# by this number, we can read it as a number of steps of lateness.
#
# **Ranks 1 and 2: predictive control and minimum variance** are about two steps late. They aim straight at
# the reference, with all the input that the limits allow. Without preview they are equally good, since a plan
# is of little use when the future is unknown, and minimum variance needs less effort. Preview helps both. But
# minimum variance reads only two steps ahead, while the predictive controller reads ten, halves its error,
# and takes the lead.
#
# **Rank 3: the tuned PID** beats eight controllers that use networks. But it was tuned for exactly this
# measure, by hundreds of trials on the true plant, which few factories would allow. Its high gains also pass
# the noise on, so that its effort is among the largest.
#
# **Ranks 4 to 6: direct inverse, internal model and adaptive inverse** cannot be told apart. They share one
# inverse, and differ in how they remove a load, of which this test has none. Almost all their error comes
# from the gentle reference model, which we chose ourselves. In the steps after a jump, a reference model with
# the pole $p$ still lacks the shares $p, p^2, p^3, \dots$ of it. This geometric series adds up to
# $p/(1 - p)$, which is 2.33 steps for $p = 0.7$. These inverses also aim two steps ahead. Without preview
# they are told only $r(t+1)$, and reach it at $t+2$, one more step late. That makes
# $3.33 \cdot 0.0105 = 0.035$. Preview removes the extra step. In return for their gentleness, they need less
# than half of the tuned PID's effort.
#
# **Ranks 7 and 8: hierarchical and feedforward control** follow the same gentle path, a little less exactly,
# since their inverse does not see the output. They inherit the effort of the tuned PID, and do worse than
# that PID alone, because it now follows the gentle target. Feedforward helps beside a cautious PID, as in
# lesson 49, and not beside one that is already quick.
#
# **Ranks 9 and 10: pole placement and feedback linearisation** are slow because of the poles that we chose.
# Two poles act like two reference models in a row, and each pole at 0.6 costs $0.6/0.4 = 1.5$ steps. Feedback
# linearisation also aims two steps ahead, so we expect $4 \cdot 0.0105 = 0.042$. Pole placement has no such
# extra step. It loses half a step instead, because it leaves $B$ in the loop, and the tank has
# $b_1 \approx b_2$, so that half of an input's push comes a step late. It also falls behind on a large jump
# upward, as in lesson 50, and so ends with about the same IAE. Its observer poles pass on more noise than the
# Kalman filter of feedback linearisation, whose input is the calmest of all the controllers that use a
# network.
#
# **Rank 11: the optimal controller** is the last of those that use a network. It follows a gentle path too,
# and on top of that it stops short of the reference, to keep the flow near its mean. The IAE counts this
# offset, and gives nothing for the input that is saved. Like the two PIDs, it reads only $r(t+1)$, so preview
# does not help it.
#
# **Rank 12: the robust PID** hardly moves its input, and is far too slow for this reference. It was designed
# to stay stable even if the model is badly wrong, and this test does not reward that.
#
# Does the optimal controller deserve its name, then? Let us rank the same runs by the cost on which it was
# trained, the $J$ of lesson 49, with its standardised signals and its gentle targets.

# %%
MOVE_PRICE = 0.01  # This is the default of specialised_inverse.
experiment_u = control.random_steps(ROWS, test_tank.limits)
experiment_y = control.StirredTank(noise=NOISE).respond(experiment_u)

targets = [test_reference[0]]
for r in test_reference[1:]:
    targets.append(REFERENCE_POLE * targets[-1] + (1 - REFERENCE_POLE) * r)


def priced_cost(run):
    """Return the cost of a run, with the optimal controller's prices on the input and on its moves."""
    e = (np.array(targets) - run.y) / experiment_y.std()
    u = (run.u - experiment_u.mean()) / experiment_u.std()
    return np.mean(e**2) + INPUT_PRICE * np.mean(u**2) + MOVE_PRICE * np.mean(np.diff(u) ** 2)


cost = {}
for name in ranking:
    cost[name] = np.median([priced_cost(run) for run in runs[name]])
cost_ranking = sorted(cost, key=cost.get)
print("\nBy the optimal controller's own cost, two of the ranks are these.")
for name in ["optimal", "predictive"]:
    print(f"{name}: rank {cost_ranking.index(name) + 1}, with J = {cost[name]:.3f}")

shown_runs = {name: preview_runs[name][0] for name in ["tuned PID", "optimal", "predictive"]}
plots.show(plots.closed_loop(shown_runs), "29_tank")

# %% [markdown]
# By its own cost the optimal controller comes first, and the predictive one is in the lower half. **A ranking
# says as much about the measure as about the controllers.** It also belongs to one plant and to the settings
# that we chose.
#
# The figure shows three of the runs with preview. The predictive controller leaves each level before the
# reference does, and drives the input from limit to limit to do so. The PID starts only when the reference
# jumps, and its input trembles. The optimal controller moves calmly, and stays below the high levels and
# above the low ones.
#
# Which should you use? Try a PID first, since it needs no model. If the plant is too nonlinear for one set of
# gains, identify a model, and use an inverse or one of the designs of lesson 50. Choose predictive control
# when the limits matter or the reference is known beforehand, and when you can afford to solve for a plan at
# every step.
#
# ## Summary
#
# - A predictive controller plans several moves with a model, applies the first, and plans again.
# - For a linear model, the prediction is the free response plus $D\,\Delta u$, and the best plan solves
#   $(D^\top D + \rho\,I)\,\Delta u = D^\top e_0$. For a network, the Jacobian takes the place of $D$.
# - A plan can respect the limits of the input, and can use the coming reference.
# - The prediction horizon must reach past a dead time, and past any first move the wrong way.
# - Compare controllers with the same knowledge, on effort as well as on error, and against a well-tuned PID.
#   An optimal controller is optimal only for its own cost.
#
# ## The end of the course
#
# We began with one neuron that compared a weighted sum with a threshold. Since then, three ideas have come
# back again and again. A network is a function with adjustable numbers. A loss says what we want from it. And
# the chain rule tells us how each number should change. In this lesson the same three ideas found a plan of
# inputs in place of a set of weights.
#
# Three habits have come back too. Work a small case by hand before you trust a program. Test on data that
# took no part in the training. And compare with the simplest method that might work, whether that is a
# straight line, the naive forecast or a PID. The networks that you meet in the years to come will be
# different from ours, and you can examine them in the same way. A good next step is to take a problem of your
# own, and to begin with that simplest method.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, and run it. Give numbers to two
# decimals, and several numbers as a list.
#
# - **29.1**, by hand. The plant $y(t+1) = 0.5\,y(t) + u(t)$ is at rest, and we want the output 4. Give the
#   first input of a predictive controller with $N_2 = 2$, $N_u = 1$ and $\rho = 0.75$.
# - **29.2**, in code. `best_move(response, gap, penalty)` should return the single move $\Delta u$ that
#   minimises $\sum_k (e_0(t+k) - h_k\,\Delta u)^2 + \rho\,\Delta u^2$. The array `response` holds the $h_k$,
#   the array `gap` holds $e_0$, and `penalty` is $\rho$.
# - **29.3**, by hand. The plant $y(t+1) = 0.5\,y(t) + 2\,u(t)$ has $y(t) = 4$ and $u(t-1) = 2$, with no
#   mismatch. The next two references are 8 and 12. Give both planned moves for $N_2 = N_u = 2$ and
#   $\rho = 2$, and then the input $u(t)$.
# - **29.4**, in code. `learn_and_plan(u, y, coming_r, price)` should fit $y(t+1) = a\,y(t) + b\,u(t)$ to a
#   record by least squares, and then return the next input. The array `y` ends with the present output. The
#   array `u` is one shorter, and ends with the last input. Plan a single move, with no mismatch, for the
#   references `coming_r`. Do not call the lesson's functions.


# %%
def best_move(response, gap, penalty):
    raise NotImplementedError


def learn_and_plan(u, y, coming_r, price):
    raise NotImplementedError


print()
nl.course.check("29.1", ...)
nl.course.check("29.2", best_move)
nl.course.check("29.3", ...)
nl.course.check("29.4", learn_and_plan)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **29.5**. Can a neural controller beat the tuned PID on error and on effort at once? Take the model
#   `teams[0]["predictive"].model`, and build predictive controllers with the `move_penalty` $10^{-7}$,
#   $10^{-6}$ and $10^{-5}$. Also put the inverse `teams[0]["direct inverse"].inverse` into a `DirectInverse`
#   with `pole=0.3`. Compare their runs from `follow` with that of the tuned `pid`.
# - **29.6**. Rank the twelve controllers on another task. Hold the tank at 0.1 for 120 steps, with a load of
#   $-2$ from step 30 on. Give `control.simulate` a `deepcopy` of each controller, as `follow` does. Which
#   controllers rise in the ranking, and which one is now the last?
# - **29.7**. Give the PID a preview too. Copy the tuned `pid` with `deepcopy`, and call the copy's
#   `set_params(lead=2)`, so that it compares $y(t)$ with $r(t+3)$. Try the leads 1, 2, 3 and 6, and run
#   `follow` with `preview=True`. Does it catch up with the predictive controller?
#
# ## Sources
#
# - Cutler and Ramaker (1980), *Dynamic matrix control: a computer control algorithm*.
# - Clarke, Mohtadi and Tuffs (1987), *Generalized predictive control*.
# - Storn and Price (1997), *Differential evolution: a simple and efficient heuristic for global optimization
#   over continuous spaces*.
# - Nørgaard, Ravn, Poulsen and Hansen (2000), *Neural Networks for Modelling and Control of Dynamic Systems*.
# - The tank is from Morningred, Paden, Seborg and Mellichamp (1992), *An adaptive nonlinear predictive
#   controller*.
