# %% [markdown]
# # Solutions to lesson 39: Parts of your own

# %%
import numpy as np
from loading import load_lesson

import neurolab_ro as nl
from neurolab_ro import layers, neurons, testing

lesson = load_lesson("39_own_parts")

# %% [markdown]
# ## 39.1
#
# The first gradient is clipped from 3 to 1. The change is $0.8 \cdot 0.2 - 0.5 \cdot 1 = -0.34$, so the
# weight becomes 0.66. The second gradient lies within the limit, and the previous change is now $-0.34$. The
# change is $0.8 \cdot (-0.34) - 0.5 \cdot (-0.4) = -0.072$, so the weight becomes 0.588. It still falls,
# although the gradient has changed its sign, because the momentum is stronger.

# %%
nl.course.check("39.1", [0.66, 0.588])

# %% [markdown]
# ## 39.2
#
# The gate and the signal each have their own weights. Where the gate is closed, the input passes unchanged,
# so the layer needs as many outputs as it has inputs.


# %%
def highway(x, W, b, U, c):
    gate = neurons.sigmoid(U @ x + c)
    signal = np.tanh(W @ x + b)
    return gate * signal + (1 - gate) * x


nl.course.check("39.2", highway)

# %% [markdown]
# ## 39.3
#
# The errors are $3 - 1 = 2$ and $1 - 4 = -3$. Only the first output is too low, so only it pays the price:
# $E = \frac12 \cdot 3 \cdot 2^2 + \frac12 \cdot 3^2 = 10.5$. From $\bar y = -k\,e$, the adjoints are
# $-3 \cdot 2 = -6$ and $-1 \cdot (-3) = 3$. The smaller error pulls twice as hard as the larger one.

# %%
nl.course.check("39.3", [10.5, -6, 3])

# %% [markdown]
# ## 39.4
#
# The parameter is the prediction itself, so its gradient is the mean of $-k\,e$. The factors $k$ must be
# found again in each epoch, since $y$ may have passed a target. The change is the rule's state, so we set it
# to zero once, before the loop.


# %%
def fit_constant(d, price, rate, momentum, limit, epochs):
    y = 0.0
    change = 0.0
    for _ in range(epochs):
        e = d - y
        k = np.where(e > 0, price, 1.0)
        g = np.mean(-k * e)
        change = momentum * change - rate * np.clip(g, -limit, limit)
        y = y + change
    return y


nl.course.check("39.4", fit_constant)

# %% [markdown]
# ## 39.5

# %%
rule = lesson.clipped_momentum(loss=lesson.asymmetric(price=4))
_, doctors_losses = lesson.compare_prices(doctors_price=4)
median_losses = {"our model": doctors_losses[lesson.PRICES.index(4)]}
for name, hidden in [("two tanh layers", [4, 4]), ("a linear neuron", [])]:
    losses = []
    for seed in lesson.SEEDS:
        model = nl.models.MLPRegressor(
            hidden=hidden, neuron=neurons.tanh, rule=rule, epochs=lesson.EPOCHS, random_state=seed
        )
        model.fit(lesson.train_x, lesson.train_d)
        losses.append(lesson.mean_loss(model.predict(lesson.test_x), price=4))
    median_losses[name] = np.median(losses)

print()
for name, loss in median_losses.items():
    print(f"With {name}, the doctor's loss is {loss:,.0f}.")

# %% [markdown]
# The three lie close together, and all are far below the loss of about 4,000 that the lesson got with the
# ordinary squared error. Even one linear neuron does at least as well as our model. So the gain came from the
# loss, and on these 300 patients the new neuron and layer bring no gain. Always compare a new part with the
# simplest thing that could do its job.
#
# ## 39.6
#
# The dense layer is linear unless we give it a neuron, so it supplies the net inputs. Our layer receives them
# as `x`, and has one $\beta$ for each.


# %%
@nl.layer(beta=("inputs",), start={"beta": 1.0})
def learned_swish(x, beta):
    """Swish with a sharpness that is learned, one for each input."""
    return x * neurons.sigmoid(beta * x)


testing.check_layer(learned_swish())
hidden = [layers.Dense(4), learned_swish()]
model = nl.models.MLPRegressor(hidden=hidden, rule=rule, epochs=lesson.EPOCHS, random_state=0)
model.fit(lesson.train_x, lesson.train_d)
learned_betas = model.network_.layers[1].beta
print("\nThe four values of beta are now", learned_betas.round(2))

# %% [markdown]
# The four values started at 1, and training has moved them, though only a little. We wrote no derivative for
# $\beta$, and changed nothing in the rule. To the tape and to the rule, it is a parameter like any weight.
#
# ## 39.7


# %%
@nl.gradient_rule(state=["previous"])
def forgetful(g, previous, rate=0.01, momentum=0.9, limit=1.0):
    """Clipped momentum with a mistake: it returns its old state."""
    clipped = min(max(g, -limit), limit)
    change = momentum * previous - rate * clipped
    return change, previous


laws_kept = testing.check_rule(forgetful(batch_size=None), [testing.rests_when_right])
print("\nThe faulty rule keeps these laws:", laws_kept)

net = nl.Network(1, [lesson.gated(size=1), layers.Dense(1, lesson.swish(beta=2.0), bias=False)])
net.parameters = lesson.START
faulty_rule = forgetful(rate=0.2, momentum=0.6, limit=0.5, loss=lesson.asymmetric, batch_size=None)
nl.train(net, faulty_rule, np.array([[2.0]]), np.array([[1.0]]), epochs=2)
last_weight = net.parameters[-1]
print(f"After two steps, w is {last_weight:.2f}.")

# %% [markdown]
# The state stays 0 for ever, so both changes are 0.1, and $w$ ends at 0.5 in place of 0.56. The check does
# not notice, because clipped descent without momentum is a perfectly good rule. It is just not the rule that
# we meant. General laws cannot know your intention, so you also need a worked example, or a law of your own.
# Lesson 40 shows how to write one.
