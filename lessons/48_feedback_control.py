# %% [markdown]
# # 48. Feedback control
#
# A water heater must keep its water at a chosen temperature, although the water that flows in is sometimes
# colder than usual, and nobody tells the heater so. How should it set its power? So far our networks have
# watched the world and predicted it. In this last part of the course they will act on it. This lesson has no
# network in it. It teaches the language of control, and the classic controller that a network has to beat.
#
# **After this lesson you will be able to**
#
# - describe a machine by a difference equation, and find its gain, its poles and its zeros,
# - explain what feedback does, and why too much of it makes a loop unstable,
# - work a PID controller by hand, program it, and measure how well it controls.
#
# **You need first:** Euler steps (lesson 33), and sampled signals and white noise (lesson 42).

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import control, plots
from neurolab_ro.plots.diagrams.feedback_control import open_and_closed_loop, pid_loop, powers_of_a_pole

nl.course.begin()

# %% [markdown]
# ## The idea: measure, compare, correct
#
# The thing that we want to control is called the *plant*, whether it is a heater, a motor or a whole factory.
# We choose its *input* $u$, such as the power, and we measure its *output* $y$, such as the temperature. The
# output that we want is the *reference* $r$, and the rule that chooses $u$ is the *controller*. Anything else
# that moves the output is a *disturbance*. A disturbance that is added to the input, as colder water takes
# away some of the power, is called a *load*, and we write it $\ell$.

# %%
plots.show(open_and_closed_loop(), "48_open_and_closed_loop")

# %% [markdown]
# This is a *block diagram*. An arrow is a signal, a box turns one signal into another, and a circle adds the
# signals that enter it. A signal with a minus sign beside it is subtracted. The upper controller works in
# *open loop*: it chooses the input from the reference alone, and never learns what came of it. The lower one
# works in *closed loop*. The output is led back and subtracted from the reference, so that the controller
# sees the *error* $e = r - y$. This is *feedback*. To see what it achieves, we need an equation for the
# plant.
#
# ## A plant as a difference equation
#
# All the plants in this part of the course are simulations of physical systems. Our heater is a tank of about
# 36 litres. Let $y$ be its temperature, in degrees above that of the cold water, and $u$ its power in
# kilowatts. Cold water replaces a fifth of the tank's contents every minute, and one kilowatt warms the tank
# by 0.4 degrees a minute. So $dy/dt = -0.2\,y + 0.4\,u$.
#
# A computer measures and acts at fixed moments, which we number $t = 0, 1, 2, \dots$ Between them it holds
# the input constant. An Euler step of one minute adds $-0.2\,y + 0.4\,u$ to $y$, and gives our simulated
# heater:
#
# $$y(t+1) = a\,y(t) + b\,u(t), \qquad a = 0.8, \quad b = 0.4 .$$
#
# Such a rule for the next value is a *difference equation*. In control, the letter $b$ is a coefficient of
# the input, and not a bias. Start *at rest*, which here means with all past values 0, and hold $u = 1$. The
# outputs are $0,\ 0.4,\ 0.72,\ 0.976, \dots$ This answer to a sudden constant input is the *step response*.
#
# Where does it end? When the output has settled, in the *steady state*, $y(t+1)$ equals $y(t)$. Then
# $y = a\,y + b\,u$, and so
#
# $$y = K u, \qquad K = \frac{b}{1 - a} = \frac{0.4}{0.2} = 2 .$$
#
# The number $K$ is the plant's *gain*: each kilowatt brings 2 degrees in the end. Now switch the power off.
# Every step multiplies the output by $a$, so $y(t) = a^t\,y(0)$. The number $a$ is the plant's *pole*. If
# $\lvert a \rvert < 1$, the motion dies away, and we call the plant *stable*. The nearer the pole is to 0,
# the sooner this happens. A negative pole makes the motion change its sign at every step. If
# $\lvert a \rvert > 1$, the motion grows without end, and the plant is *unstable*.
#
# ### Plants with a longer memory
#
# In general, the next output of a linear plant depends on several past values:
#
# $$y(t+1) = a_1\,y(t) + a_2\,y(t-1) + \dots + b_1\,u(t) + b_2\,u(t-1) + \dots$$
#
# The number of past outputs is the plant's *order*. If $b_1$ is 0, an input needs more than one step to
# show, as when the water passes through a long pipe. Such a wait is called *dead time*.
#
# There is a short way to write this equation. The *delay operator* $z^{-1}$ is an instruction to move a
# signal one step into the past: $z^{-1} y(t) = y(t-1)$. Applied twice, it gives $z^{-2} y(t) = y(t-2)$. Let
# us try it on the heater. We write its equation one step earlier, and bring the outputs to the left:
#
# $$\begin{aligned}
# y(t) - 0.8\,y(t-1) &= 0.4\,u(t-1), \\
# (1 - 0.8\,z^{-1})\,y(t) &= 0.4\,z^{-1}\,u(t).
# \end{aligned}$$
#
# The same steps turn every linear plant into $A\,y = B\,u$, with two polynomials in $z^{-1}$:
#
# $$A = 1 - a_1 z^{-1} - a_2 z^{-2} - \dots, \qquad B = b_1 z^{-1} + b_2 z^{-2} + \dots$$
#
# We may add and multiply such polynomials as if $z$ were a number, since delays combine just as powers do: a
# delay of one step and a delay of two make a delay of three, and $z^{-1} z^{-2} = z^{-3}$. The ratio $B/A$ is
# called the plant's *transfer function*. The two polynomials answer three questions.
#
# **Where does the output settle?** A delay does not change a constant signal, so it acts like a
# multiplication by 1. We put $z = 1$ into $A\,y = B\,u$, and find the gain $K = y/u$:
#
# $$K = \frac{b_1 + b_2 + \dots}{1 - a_1 - a_2 - \dots}.$$
#
# **How does the plant move by itself?** Set $u = 0$. The heater then moved as $0.8^t$, so let us try
# $y(t) = p^t$, with an unknown number $p$, in a plant of order 2. Its equation becomes
# $p^{t+1} = a_1\,p^t + a_2\,p^{t-1}$. We divide by $p^{t-1}$, and have
#
# $$p^2 - a_1\,p - a_2 = 0 .$$
#
# This is the equation $A = 0$, multiplied by $z^2$, with $p$ in place of $z$. Its solutions, the roots of
# $A$, are the *poles*. For example, $a_1 = 1.3$ and $a_2 = -0.4$ give the poles 0.8 and 0.5. Without an
# input, this plant moves as $c_1\,0.8^t + c_2\,0.5^t$, where the constants $c_1$ and $c_2$ depend on how it
# started. The motion dies away if the powers of every pole do.
#
# **Which inputs have no effect?** Take the plant $y(t+1) = 0.8\,y(t) - 0.4\,u(t) + 0.8\,u(t-1)$. If each
# input is twice the one before it, the last two terms cancel, and the output feels nothing. In general, the
# input $u(t) = q^t$ cancels itself if $b_1\,q + b_2 = 0$, that is, if $q$ is a root of $B$. The roots of $B$
# are the *zeros*. With two coefficients there is one zero, $-b_2/b_1$, which is 2 here. Zeros do not decide
# whether a plant is stable, but they shape its first moves.
#
# ### Complex poles
#
# With $a_1 = 1.6$ and $a_2 = -0.8$, the formula for a quadratic equation gives $p = 0.8 \pm \sqrt{-0.16}$. No
# real number has a negative square. So we bring in a new number $i$, with $i^2 = -1$, and write the poles as
# $0.8 \pm 0.4i$. Such a *complex number* has a *real part*, here 0.8, and an *imaginary part*, here
# $\pm 0.4$. We calculate with it as usual, and replace $i^2$ by $-1$. For $p = 0.8 + 0.4i$,
#
# $$p^2 = 0.64 + 2 \cdot 0.32\,i + 0.16\,i^2 = 0.48 + 0.64\,i .$$
#
# To see what this means, draw $p$ as the point $(0.8,\ 0.4)$ of a plane. Its distance from the origin is its
# *size*, or absolute value, $\lvert p \rvert = \sqrt{0.8^2 + 0.4^2} = 0.894$. Its *angle* $\theta$ (theta) is
# measured from the horizontal axis, and is 26.6 degrees. The point $p^2 = (0.48,\ 0.64)$ has the size
# $0.8 = 0.894^2$, and twice the angle. This is always so: a multiplication by $p$ multiplies the size by
# $\lvert p \rvert$, and turns the point about the origin by $\theta$.

# %%
plots.show(powers_of_a_pole(0.8 + 0.4j), "48_complex_pole")  # Python writes j in place of i.

# %% [markdown]
# On the left, the powers of our pole turn round and round. Each is smaller than the one before, so they form
# a spiral toward 0. The output of a plant is of course a real number. The other pole, $0.8 - 0.4i$, makes the
# mirror image of this spiral, so in the sum of the two motions the imaginary parts cancel. What is left moves
# like the real part, which is drawn on the right. It is a swing that dies away, and one whole swing takes
# $360/26.6 = 13.5$ steps.
#
# So the angle of a pole tells how quickly the plant swings, and its size tells whether the motion shrinks or
# grows. **A plant is stable if all its poles have a size below 1.** One also says that they lie inside the
# *unit circle*, the circle of radius 1 in the figure.
#
# ### Four examples
#
# `control.LinearPlant(a, b)` simulates a linear plant with the lists of coefficients $a_1, a_2, \dots$ and
# $b_1, b_2, \dots$, and its method `respond(u)` returns the outputs for the inputs `u`, starting at rest.
# `np.roots` finds the roots of a polynomial from its coefficients, with the highest power first. For a
# complex root, `np.abs` would give the size.

# %%
EXAMPLES = {
    "the heater": ([0.8], [0.4]),
    "complex poles": ([1.6, -0.8], [0.4]),
    "a pole above 1": ([1.1], [0.4]),
    "a zero above 1": ([0.8], [-0.4, 0.8]),
}


def poles_of(a):
    """Return the roots of A, for the coefficients a₁, a₂, … of a difference equation."""
    coefficients = np.concatenate([[1], -np.array(a)])
    return np.roots(coefficients)


figure, axes = plots.panels(2, 2, size=(8, 4.5))
for ax, (name, (a, b)) in zip(axes.ravel(), EXAMPLES.items(), strict=True):
    print(f"{name}: poles {poles_of(a).round(2)}, zeros {np.roots(b).round(2)}")
    step_response = control.LinearPlant(a, b).respond(np.ones(35))
    ax.plot(step_response, ".-")
    ax.set(title=name, xlabel="step", ylabel="y")
plots.show(figure, "48_step_responses")

# %% [markdown]
# Each panel is a step response. The heater rises smoothly to its gain of 2. The second plant has the same
# gain, but it has the complex poles of the spiral, and its peaks are 13 or 14 steps apart. The third runs
# away. The fourth is our plant with the zero at 2, and has the heater's pole and gain. It first moves the
# *wrong* way. Lesson 28 will show that a zero outside the unit circle makes a plant hard to control. The
# first three plants have only one coefficient $b$, and so their list of zeros is empty.
#
# ## From open loop to PID
#
# The open-loop controller is $u = r/K$. For 5 degrees it gives 2.5 kilowatts, and the heater settles at 5.
# But with a load the plant receives $u + \ell$, and settles at $r + K\ell$. A load of $-1$ leaves the water 2
# degrees too cold, and the controller never notices. An error that stays for ever is called an *offset*.
#
# ### Proportional action
#
# The simplest feedback makes the input proportional to the error, $u = k_p\,e$. The number $k_p$ is called a
# gain too, the controller's. We put this law into the plant's equation:
#
# $$\begin{aligned}
# y(t+1) &= a\,y(t) + b\,\big(k_p\,(r - y(t)) + \ell\big) \\
# &= (a - b\,k_p)\,y(t) + b\,(k_p\,r + \ell).
# \end{aligned}$$
#
# The closed loop is itself a difference equation, and its pole is $a - b\,k_p$. **Feedback moves the poles.**
# For the heater, $k_p = 1.5$ moves the pole from 0.8 to 0.2, and the loop is much quicker than the plant.
# In the steady state, $y = K\,(k_p\,(r - y) + \ell)$, which we solve for $y$:
#
# $$y = \frac{K k_p}{1 + K k_p}\; r + \frac{K}{1 + K k_p}\; \ell .$$
#
# In words, feedback divides the effect of a load by $1 + K k_p$, which is 4 here. But the output reaches only
# three quarters of the reference. That must be so, since with no error this controller would give no power.
# A larger gain shrinks the offset, but beyond $k_p = 4.5$ the pole passes $-1$. Each correction then
# produces a larger error of the opposite sign, and the loop is unstable.
#
# ### Integral and derivative action
#
# To remove the offset, we let the controller add up its errors, $S(t) = S(t-1) + e(t)$, and we add $k_i\,S$
# to the input. This running sum is called an *integrator*. As long as any error is left, the sum keeps
# changing, and so does the input. If the loop comes to rest at all, it therefore rests at $e = 0$, whatever
# the plant's gain and the constant load may be.
#
# An integrator tends to push on for too long, and makes the output swing. So we add a brake, which works
# against the change of the output, $\Delta y(t) = y(t) - y(t-1)$. The three parts together are the *PID
# controller*, whose letters stand for proportional, integral and derivative:
#
# $$u(t) = k_p\,e(t) + k_i\,S(t) - k_d\,\Delta y(t).$$
#
# The first term answers the present error, the second the errors of the past, and the third the direction in
# which the output is moving. With $k_d = 0$ it is a PI controller, and with $k_i = 0$ too, a P controller.
# Our references in this lesson are constant. For one that changes, the library takes $e(t) = r(t+1) - y(t)$,
# since $u(t)$ cannot act before the next step.

# %%
plots.show(pid_loop(), "48_pid_loop")

# %% [markdown]
# In the diagram, the error feeds the upper two branches, and the output feeds the brake. Their sum passes
# through the *limits*, since no heater can give less than no power, or more than its full power. We will
# come back to the limits at the end.
#
# ## A worked example
#
# The heater is at rest, and we want $r = 5$. The gains are $k_p = 1.5$, $k_i = 0.5$ and $k_d = 0.5$. In each
# row we find the error, add it to the sum, find the input, and let the plant take its step.
#
# | $t$ | $y$ | $e$ | $S$ | $\Delta y$ | $u = 1.5\,e + 0.5\,S - 0.5\,\Delta y$ | next $y = 0.8\,y + 0.4\,u$ |
# |---|---|---|---|---|---|---|
# | 0 | 0 | 5 | 5 | 0 | $7.5 + 2.5 - 0 = 10$ | $0 + 4 = 4$ |
# | 1 | 4 | 1 | 6 | 4 | $1.5 + 3 - 2 = 2.5$ | $3.2 + 1 = 4.2$ |
# | 2 | 4.2 | 0.8 | 6.8 | 0.2 | $1.2 + 3.4 - 0.1 = 4.5$ | $3.36 + 1.8 = 5.16$ |
#
# At first the proportional term does most of the work. As the error shrinks, the sum takes over. In the end
# the sum alone supplies the 2.5 kilowatts that are needed, although we never told the controller that number.
#
# ## From scratch
#
# The function below is the table as a loop. `np.clip` moves a number that is outside the limits to the
# nearer limit. By default the limits are infinite, and do nothing.

# %%
HEATER_A = 0.8
HEATER_B = 0.4


def run_pid(kp, ki, kd, r, loads, limits=(-np.inf, np.inf)):
    """Control the heater toward the constant r, for one step per load. Return its outputs and inputs."""
    low, high = limits
    y = 0.0
    previous_y = 0.0
    error_sum = 0.0
    outputs = []
    inputs = []
    for load in loads:
        # The controller
        e = r - y
        error_sum += e
        u = kp * e + ki * error_sum - kd * (y - previous_y)
        u = np.clip(u, low, high)
        outputs.append(y)
        inputs.append(u)

        # The plant
        previous_y = y
        y = HEATER_A * y + HEATER_B * (u + load)
    return np.array(outputs), np.array(inputs)


loads = np.zeros(60)
loads[30:] = -1  # After half an hour, colder water takes away one kilowatt.
our_y, our_u = run_pid(kp=1.5, ki=0.5, kd=0.5, r=5, loads=loads)
print(f"\nThe first inputs are {our_u[:3].round(2)}, and the first outputs {our_y[:4].round(2)}.")
print(f"At the end, under the load, the input is {our_u[-1]:.2f} and the output is {our_y[-1]:.2f}.")

# %% [markdown]
# The first numbers are those of the table. After the load has come, the controller finds the missing
# kilowatt by itself.
#
# In the library, `control.simulate(plant, controller, reference)` runs this loop for any plant and any
# controller. The reference has a value for each step, and so may the `load`. The result, which we call a
# *run*, holds the signals as `y`, `u` and `reference`. The controller is `control.PID(kp, ki, kd)`, in which
# `ki` and `kd` are 0 unless we give them. It can smooth the change $\Delta y$, and `smoothing=0` switches
# that off for now.

# %%
heater = control.LinearPlant([HEATER_A], [HEATER_B])
pid = control.PID(kp=1.5, ki=0.5, kd=0.5, smoothing=0)
heater_run = control.simulate(heater, pid, reference=np.full(len(loads), 5.0), load=loads)
largest_difference = np.abs(heater_run.u - our_u).max()
print(f"Our inputs differ from the library's by at most {largest_difference:.1g}.")

# %% [markdown]
# ## An experiment: holding a mass on a spring
#
# Our second simulated plant is a mass on a spring. The input is a force, and the output is the position. Its
# first derivative in time, $y'$, is the speed, and the second, $y''$, is the acceleration. Newton's law says
# that the mass times the acceleration is the sum of the forces: our force $u$, the friction $-y'$, and the
# pull of the spring, $-y - y^3$. The mass is 1, so
#
# $$y'' + y' + y + y^3 = u .$$
#
# Because of the term $y^3$, this spring grows stiffer as it is stretched, and the plant is *nonlinear*.
# `control.Spring` solves the equation numerically. One step of the controller lasts $\Delta t = 0.2$ seconds,
# and the force is limited to the range from $-10$ to 10. With `noise=0.01`, each measurement also has white
# noise of that standard deviation, as that of a real sensor would.
#
# Noise changes from step to step, so it shows strongly in $\Delta y$. The library's PID therefore uses, in
# place of $\Delta y$, its exponential smoothing (lesson 42): $D(t) = 0.5\,D(t-1) + 0.5\,\Delta y(t)$.
#
# We judge a run by two numbers, the *integral of the absolute error* (IAE) and the *effort*:
#
# $$\text{IAE} = \Delta t \sum_t \lvert r(t) - y(t) \rvert, \qquad
# \text{effort} = \sum_t \lvert u(t) - u(t-1) \rvert .$$
#
# The IAE is the area between the reference and the output. The effort is the total movement of the input,
# which wears out valves and motors. We want both to be small. A run holds them as `iae` and `effort`, and its
# `y` is the true output, without the sensor's noise. The mass must go to position 1, and after 20 seconds a
# load of $-1$ starts to pull it back.

# %%
STEPS = 200
NOISE = 0.01
SEEDS = range(5)
GAINS = {"P": (2, 0, 0), "PI": (2, 0.3, 0), "PID": (2, 0.3, 5)}  # These are kp, ki and kd.


def run_spring(kp, ki, kd, seed=0):
    """Return the run of a PID that holds the spring at 1 against a load. The seed chooses the noise."""
    spring = control.Spring(noise=NOISE, random_state=seed)
    load = np.zeros(STEPS)
    load[STEPS // 2 :] = -1
    return control.simulate(spring, control.PID(kp, ki, kd), reference=np.ones(STEPS), load=load)


def draw_spring(kp, ki, kd):
    """Return a figure of the output and the input for these gains."""
    return plots.closed_loop(run_spring(kp, ki, kd))


print(f"\nThese are medians of {len(SEEDS)} runs with different noise.")
iae = {}
effort = {}
for name, (kp, ki, kd) in GAINS.items():
    runs = [run_spring(kp, ki, kd, seed) for seed in SEEDS]
    iae[name] = np.median([run.iae for run in runs])
    effort[name] = np.median([run.effort for run in runs])
    print(f"{name}: the IAE is {iae[name]:.1f}, and the effort is {effort[name]:.1f}.")


def draw_gains(kp, ki, kd):
    """Return a figure of a P, a PI and a PID controller, each with those of the gains that it uses."""
    shown_runs = {"P": run_spring(kp, 0, 0), "PI": run_spring(kp, ki, 0), "PID": run_spring(kp, ki, kd)}
    return plots.closed_loop(shown_runs)


proportional_gains = [0.5, 1, 2, 4, 8]
integral_gains = [0.05, 0.1, 0.3, 0.6, 1]
derivative_gains = [1, 2, 5, 10, 20]
plots.slider(
    draw_gains, "48_spring", kp=proportional_gains, ki=integral_gains, kd=derivative_gains, start=GAINS["PID"]
)

# %% [markdown]
# `plots.closed_loop` draws the outputs above and the inputs below, against the time in seconds. The dashed
# line is the reference. The P controller settles at 0.6, and the load pulls it down to about 0.3. The PI
# controller reaches the reference, and returns to it after the load, but it swings for a long time. The PID
# controller damps the swings, and has the lowest IAE. In the lower panel you can see its price: the
# derivative term passes the noise on, and the input trembles.
#
# We chose these gains by trying, which is called *tuning*. A good order is to raise $k_p$ until the output
# starts to swing, then to raise $k_i$ until the offset goes soon enough, and last to add $k_d$ as a brake.
#
# Tune them yourself with the three sliders. Each controller takes the gains that it has a use for. A higher
# `kp` shrinks the offset of the P controller, but makes it swing. With `ki` at 1 and the others as they
# began, the PI controller keeps swinging, while the PID controller still settles.
#
# ## Two failures
#
# ### The integrator winds up
#
# Our worked example asked for 10 kilowatts. Suppose that the heater has only 3. The water then warms slowly,
# and all that time the integrator adds up errors, although a larger sum can bring no more power. This is
# called *windup*. The cure, *anti-windup*, is to stop the sum from growing where it would push the input past
# a limit. Our `run_pid` lacks it, and the library's PID has it.

# %%
POWER_LIMITS = (0, 3)
MINUTES = 50

wound_y, wound_u = run_pid(kp=1.5, ki=0.5, kd=0.5, r=5, loads=np.zeros(MINUTES), limits=POWER_LIMITS)
small_heater = control.LinearPlant([HEATER_A], [HEATER_B], limits=POWER_LIMITS)
guarded_run = control.simulate(small_heater, pid, reference=np.full(MINUTES, 5.0))
print(f"\nThe highest temperature is {wound_y.max():.2f} with windup, and {guarded_run.y.max():.2f} without.")

figure, (output_ax, input_ax) = plots.panels(2, sharex=True)
output_ax.plot(wound_y, label="with windup")
output_ax.plot(guarded_run.y, label="with anti-windup")
output_ax.axhline(5, color="black", linestyle="--", linewidth=1, label="reference")
output_ax.set(ylabel="temperature y")
output_ax.legend()
input_ax.plot(wound_u)
input_ax.plot(guarded_run.u)
input_ax.set(xlabel="minutes", ylabel="power u")
plots.show(figure, "48_windup")

# %% [markdown]
# Both controllers start at full power. With windup, the power stays there long after the temperature has
# passed the reference, because the large sum must first be cancelled by negative errors. With anti-windup,
# the power comes down in time.
#
# ### One tuning does not suit a nonlinear plant
#
# We tuned the PID at position 1. Let us send the spring to other positions, with no noise and no load. A run
# has two more measures for this. The *overshoot* says how far the output goes past the reference, in per cent
# of the reference's step. The *settling time* is the time until the error stays within 5% of that step. It is
# `inf`, for infinite, if the run ends before that.

# %%
print()
run_to = {}
for position in [0.2, 1.0, 1.8]:
    kp, ki, kd = GAINS["PID"]
    run = control.simulate(control.Spring(), control.PID(kp, ki, kd), reference=np.full(STEPS, position))
    run_to[position] = run
    print(
        f"To {position}: the overshoot is {run.overshoot:.0f}%, and it settles in {run.settling_time:.1f} s."
    )

# %% [markdown]
# Near 0 the spring is soft, and the same controller overshoots by almost a fifth. At 1.8 the spring is stiff,
# and the controller needs more than twice as long as at 1. Fixed gains are a compromise. A better controller
# would know how the plant behaves at each position, and a neural network can learn that. Lesson 27 learns a
# model of the plant, and the lessons after it turn the model into controllers.
#
# ## Summary
#
# - A controller chooses the input $u$ of a plant, so that the output $y$ follows the reference $r$ in spite
#   of disturbances. In closed loop it uses the measured output for this.
# - A linear plant is a difference equation, $A\,y = B\,u$. Its poles are the roots of $A$, its zeros are the
#   roots of $B$, and its gain is $B/A$ at $z = 1$. It is stable if all its poles are inside the unit circle.
# - Feedback moves the poles. It can make a loop quicker, and too much of it makes the loop unstable.
# - In a PID controller, P answers the error, I removes the offset, and D damps the swings.
# - Every input has limits, so an integrator needs anti-windup.
# - The IAE measures how well a controller follows, and the effort measures what that costs.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, and run it. Give numbers to two
# decimals, and several numbers as a list.
#
# - **48.1**, by hand. The plant $y(t+1) = 0.9\,y(t) + 0.2\,u(t)$ has a P controller with $k_p = 3$. The
#   reference is 7, and there is no load. Give the pole of the closed loop, and the output at which it
#   settles.
# - **48.2**, in code. `respond(a, b, u)` should return the outputs $y(0), y(1), \dots$ of the plant
#   $y(t+1) = a_1 y(t) + a_2 y(t-1) + b_1 u(t) + b_2 u(t-1)$, as many as `u` has values. The arrays `a` and
#   `b` hold two coefficients each. The plant starts at rest, so $y(0)$ and everything before $t = 0$ is 0.
# - **48.3**, by hand. The plant $y(t+1) = 0.5\,y(t) + 0.2\,u(t)$ is at rest, and the reference is 4. A PID
#   controller has $k_p = 2$, $k_i = 0.5$ and $k_d = 0.5$, and no smoothing. Give $u(0)$, $u(1)$ and $y(2)$.
# - **48.4**, in code. `tune_integral(a, b, kp, candidates, r, steps)` should tune a PI controller for the
#   plant $y(t+1) = a\,y(t) + b\,u(t)$. For each $k_i$ among the `candidates`, run the loop from rest toward
#   the constant `r`, and find the IAE, with $\Delta t = 1$, of the `steps` outputs that begin with $y(0)$.
#   Return the $k_i$ with the least IAE, and that IAE.


# %%
def respond(a, b, u):
    raise NotImplementedError


def tune_integral(a, b, kp, candidates, r, steps):
    raise NotImplementedError


print()
nl.course.check("48.1", ...)
nl.course.check("48.2", respond)
nl.course.check("48.3", ...)
nl.course.check("48.4", tune_integral)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **48.5**. Is a stronger brake always better? Call `run_spring` and `draw_spring` with $k_p = 2$,
#   $k_i = 0.3$, and $k_d = 5$, 20 and 60. Compare the IAE and the effort.
# - **48.6**. Give the heater two minutes of dead time, as `control.LinearPlant([0.8], [0, 0, 0.4])`. Simulate
#   it for 60 steps with the reference 5, under P controllers with $k_p = 0.5$ and $k_p = 2$. Then write down
#   the difference equation of the closed loop, and explain the two runs with `poles_of`.
# - **48.7**. The plant $y(t+1) = 1.1\,y(t) + 0.4\,u(t)$ is unstable. For which $k_p$ does a P controller make
#   the loop stable? Check your answer by runs of 40 steps with the reference 1, with gains a little inside
#   and a little outside your range. Could an open-loop controller do the same?
#
# ## Sources
#
# - Minorsky (1922), *Directional stability of automatically steered bodies*, an early analysis of PID
#   control.
# - Åström and Wittenmark (1997), *Computer-Controlled Systems: Theory and Design*, third edition.
# - Åström and Murray (2008), *Feedback Systems: An Introduction for Scientists and Engineers*.
