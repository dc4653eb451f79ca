# %% [markdown]
# # 47. The transformer
#
# A program that answers questions in whole sentences writes one token at a time. At its centre is a *language
# model*, a network that gives the probability of each possible next token. We began one in lesson 46, but it
# could not tell "my fathe" from "htaf yme". What must we add to attention, so that it can learn to write?
#
# **After this lesson you will be able to**
#
# - explain position embeddings, residual connections and layer normalisation, and say what each is for,
# - program a whole transformer in NumPy, train one, and let it write,
# - read the same model in PyTorch, a library that is widely used in research and industry.
#
# **You need first:** attention and embeddings (lesson 46), the vanishing gradient (lesson 10), the Jacobian
# (lesson 31), and standardising (lesson 32).

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import layers, neurons, plots, rules, testing
from neurolab_ro.plots.diagrams.transformer import model_and_block

nl.course.begin()

# %% [markdown]
# ## The idea: gather, work on it, and repeat
#
# Think of each token's vector as a page of notes. At first it says only which token this is, and where it
# stands. Then two steps add to the notes. In the first, attention gathers information from the earlier
# tokens. In the second, a small network works on what each token now knows. These two steps form a *block*,
# and a *transformer* is a stack of blocks. At the top, the notes of each position are used to predict the
# next token.

# %%
plots.show(model_and_block(), "47_model_and_block")

# %% [markdown]
# Read both halves from the bottom up. On the left is the whole model, and on the right is the inside of one
# block. Follow the thick line: it runs through the block without entering any layer. Each step reads a
# normalised copy of the notes, and *adds* its result to them. We now take the new parts one at a time.
#
# ## The derivation
#
# As in lesson 46, a sample has $T$ tokens, each a vector of the width $n$. They are the rows of the matrix
# $X$.
#
# ### Step 1: positions
#
# Attention cannot tell where a token stands, so we put that information into the token's vector. Beside the
# table of token embeddings, we keep a second table, with a learned row $p_t$ for each position $t$. This is
# the *position embedding*. If $c_t$ is the embedding of the character at position $t$, the first block
# receives
#
# $$x_t = c_t + p_t .$$
#
# The same letter now has a different vector at each position, and so a different key. A head can learn to
# match the query of position 5 with the key of position 4, whatever letters stand there. Adding may seem to
# mix the two facts up, but the network can learn to keep them apart. For example, the $c_t$ could use only
# the first half of the elements, and the $p_t$ only the second half. The table has $T$ rows, so the model can
# never see more than $T$ tokens.
#
# ### Step 2: a small network for each token
#
# Attention gathers: its output is an average of values, and each value is a linear function of one token.
# Something must still draw conclusions from what was gathered, and a linear layer could only add up the
# evidence of the separate letters. But some facts belong to a combination. After a doubled letter, such as
# "ll" or "ss", a third one is very unlikely. To say whether two inputs are the same or different is the XOR
# problem of lesson 3, and that needs hidden neurons. So the block has a *feed-forward network*, with one
# hidden layer of ReLU neurons, $f(v) = \max(0, v)$, and a linear output layer:
#
# $$\operatorname{FF}(x) = W_2\, f(W_1 x + b_1) + b_2 .$$
#
# It takes each token by itself, with the same weights for all. By custom, it has $4n$ hidden neurons, and it
# returns to the width $n$.
#
# ### Step 3: residual connections
#
# In lesson 10, the gradient vanished because each layer multiplied it by a small factor. Let $F$ be any layer
# that keeps the width. In place of $y = F(x)$, we now compute
#
# $$y = x + F(x).$$
#
# The path that carries $x$ around the layer is a *residual connection*, or a *shortcut*. The input now
# reaches the loss along two paths, and the chain rule adds them. Along the shortcut, the derivative is 1.
# Through the layer, the gradient is multiplied as usual by the transpose of the layer's Jacobian $J$, which
# is the matrix of the derivatives of $F$. Hence
#
# $$\frac{\partial E}{\partial x} = \frac{\partial E}{\partial y} + J^\top \frac{\partial E}{\partial y}.$$
#
# In words, the gradient passes back unchanged, and the layer only adds a correction to it. For single
# numbers, the factor of a layer is $1 + F'(x)$ in place of $F'(x)$. Ten layers with the slope 0.1 pass back
# $0.1^{10}$ of the gradient without shortcuts, which is practically nothing, and $1.1^{10} = 2.6$ times the
# gradient with them. The forward pass gains too. A layer need not copy what is already known about a token,
# and has to learn only what to add.
#
# ### Step 4: layer normalisation
#
# If every step adds something, the vectors tend to grow from block to block. Large vectors give large scores,
# which saturate the softmax of the attention. So we standardise each vector before a layer reads it. In
# lesson 32, we standardised one feature over all the samples. *Layer normalisation* goes the other way: it
# takes the mean $\mu$ and the variance $\sigma^2$ of the $n$ numbers of *one token*, which we call $x_1$ to
# $x_n$ in this step.
#
# $$\mu = \frac1n \sum_i x_i, \qquad \sigma^2 = \frac1n \sum_i (x_i - \mu)^2, \qquad
# \operatorname{LN}(x)_i = \gamma_i\, \frac{x_i - \mu}{\sqrt{\sigma^2 + \varepsilon}} + \beta_i .$$
#
# The tiny number $\varepsilon = 10^{-5}$ prevents a division by zero. The *gain* $\gamma_i$ and the bias
# $\beta_i$ are learned, and start at 1 and 0. They let the network choose another size for a feature, if that
# is better. No other token is involved, so the normalisation cannot leak the future.
#
# ### Step 5: the block, and the whole model
#
# A block is attention and then the feed-forward network, each with a normalisation before it and a shortcut
# around it:
#
# $$X' = X + \operatorname{Attention}(\operatorname{LN}_1(X)), \qquad
# X'' = X' + \operatorname{FF}(\operatorname{LN}_2(X')).$$
#
# The attention has several heads and the causal mask. The result $X''$ has the shape of $X$, so we can stack
# as many blocks as we like, each with its own parameters. After the last block come one more normalisation, a
# linear layer that gives a score for each token of the vocabulary, and the softmax.
#
# The first transformer, of 2017, normalised *after* each addition. We normalise before the layer, as most
# later ones do, because this leaves the shortcut untouched. That first transformer also had two stacks, since
# it translated: an *encoder* without a mask read one language, and a *decoder* with the mask wrote the other.
# Ours has only a masked stack, so it is called *decoder-only*. The well-known GPT models (generative
# pre-trained transformers) are of this kind.
#
# ## A worked example
#
# We follow one token of the width 3 through a block. Its embedding is $(0.5, -1,\ 3)$, and that of its
# position is $(1,\ 0.5,\ 1)$, so $x = (1.5, -0.5,\ 4)$. You computed attention in lesson 46, so let us say
# that it returns $(-0.5, -1.5,\ 3)$ here. The shortcut adds the two, and gives $x' = (1, -2,\ 7)$. The
# second half of the block has $\gamma = (2,\ 0.5,\ 1.5)$ and $\beta = (1, -0.5, -1)$, and only two hidden
# neurons, to keep it short:
#
# $$W_1 = \begin{pmatrix} 1 & -1 & 0.5 \\ -1 & 0.5 & 0.5 \end{pmatrix}, \quad
# b_1 = \begin{pmatrix} -0.5 \\ 0.2 \end{pmatrix},$$
#
# $$W_2 = \begin{pmatrix} 0.4 & 1 \\ -0.6 & 2 \\ 0.2 & -1 \end{pmatrix}, \quad
# b_2 = \begin{pmatrix} 0.1 \\ 0.3 \\ -0.2 \end{pmatrix}.$$
#
# | step | result |
# |---|---|
# | subtract the mean, $\mu = 2$ | $(-1, -4,\ 5)$ |
# | divide by $\sigma = \sqrt{(1 + 16 + 25)/3} = 3.742$ | $(-0.267, -1.069,\ 1.336)$ |
# | multiply by $\gamma$, and add $\beta$ | $(0.465, -1.035,\ 1.004)$ |
# | multiply by $W_1$, and add $b_1$ | $(1.502, -0.281)$ |
# | apply ReLU | $(1.502,\ 0)$ |
# | multiply by $W_2$, and add $b_2$ | $(0.701, -0.601,\ 0.100)$ |
# | add the shortcut $x'$ | $(1.701, -2.601,\ 7.100)$ |
#
# Notice that the shortcut carries $x'$ itself, and not its normalised copy. The token leaves the block as it
# was, plus two corrections.
#
# ## From scratch
#
# First come the two new formulas, for a matrix with a row for each token. We try them on the worked example.

# %%
EPSILON = 1e-5


def layer_norm(X, gain, bias):
    """Standardise each row of X by its own mean and variance, and then scale and shift it."""
    deviations = X - X.mean(axis=1, keepdims=True)
    variances = np.mean(deviations**2, axis=1, keepdims=True)
    return gain * deviations / np.sqrt(variances + EPSILON) + bias


def feed_forward(X, W1, b1, W2, b2):
    """Pass each row of X through a layer of ReLU neurons and a linear layer."""
    hidden = np.maximum(0, X @ W1.T + b1)
    return hidden @ W2.T + b2


after_attention = np.array([[1.0, -2.0, 7.0]])
W1 = np.array([[1.0, -1.0, 0.5], [-1.0, 0.5, 0.5]])
b1 = np.array([-0.5, 0.2])
W2 = np.array([[0.4, 1.0], [-0.6, 2.0], [0.2, -1.0]])
b2 = np.array([0.1, 0.3, -0.2])
normalised = layer_norm(after_attention, gain=np.array([2.0, 0.5, 1.5]), bias=np.array([1.0, -0.5, -1.0]))
after_block = after_attention + feed_forward(normalised, W1, b1, W2, b2)
print(f"The token leaves the block as {after_block[0].round(3)}.")

# %% [markdown]
# Now we put the whole model together. In the library, its new parts are `layers.PositionEmbedding`,
# `layers.TransformerBlock` and `layers.LayerNorm`. Our functions read the parameters from such a network by
# their names, and do all the arithmetic themselves. The attention is that of lesson 46, with each head taking
# its own columns of $Q$, $K$ and $V$. The array `corpus.train` is the training text, as token numbers. A
# block has these parameters:
#
# | part | symbols | names in the block |
# |---|---|---|
# | $\operatorname{LN}_1$ | $\gamma$, $\beta$ | `attention_gain`, `attention_bias` |
# | attention | $W_q$, $W_k$, $W_v$, $W_o$ | `query`, `key`, `value`, `output` |
# | $\operatorname{LN}_2$ | $\gamma$, $\beta$ | `network_gain`, `network_bias` |
# | hidden layer of FF | $W_1$, $b_1$ | `hidden_weights`, `hidden_bias` |
# | output layer of FF | $W_2$, $b_2$ | `output_weights`, `output_bias` |


# %%
def softmax_of_rows(scores):
    """Return probabilities that add up to 1 in each row."""
    exponentials = np.exp(scores - scores.max(axis=1, keepdims=True))
    return exponentials / exponentials.sum(axis=1, keepdims=True)


def attention(X, block):
    """Return the causal multi-head attention of lesson 46, with the matrices of this block."""
    Q = X @ block.query.T
    K = X @ block.key.T
    V = X @ block.value.T
    m = X.shape[1] // block.heads
    positions = np.arange(len(X))
    is_later = positions > positions.reshape(len(X), 1)
    M = np.where(is_later, -np.inf, 0.0)
    outputs = []
    for head in range(block.heads):
        columns = slice(head * m, (head + 1) * m)
        A = softmax_of_rows(Q[:, columns] @ K[:, columns].T / np.sqrt(m) + M)
        outputs.append(A @ V[:, columns])
    return np.concatenate(outputs, axis=1) @ block.output.T


def transformer(tokens, net):
    """Return the probabilities of the next token at each position, using the parameters of this network."""
    # The star collects the middle layers in a list. The last layer is the softmax, which has no parameters.
    characters, positions, *blocks, last_norm, readout, _ = net.layers
    X = characters.weights[tokens] + positions.weights  # Each token picks its row of the table.
    for block in blocks:
        copy = layer_norm(X, block.attention_gain, block.attention_bias)
        X = X + attention(copy, block)
        copy = layer_norm(X, block.network_gain, block.network_bias)
        X = X + feed_forward(
            copy, block.hidden_weights, block.hidden_bias, block.output_weights, block.output_bias
        )
    X = layer_norm(X, last_norm.gain, last_norm.bias)
    return softmax_of_rows(X @ readout.weights.T + readout.bias)


CONTEXT = 16
WIDTH = 32
HEADS = 4
BLOCKS = 2

corpus = nl.datasets.shakespeare()
VOCABULARY = len(corpus.alphabet)


def language_model(middle):
    """Return the layers of a language model that has this list of layers in the place of its blocks."""
    bottom = [layers.Embedding(VOCABULARY, WIDTH), layers.PositionEmbedding()]
    top = [layers.LayerNorm(), layers.TokenDense(VOCABULARY), layers.Softmax()]
    return bottom + middle + top


TRANSFORMER = language_model([layers.TransformerBlock(HEADS) for _ in range(BLOCKS)])

# We draw all the parameters at random, so that no gain of 1 or bias of 0 can hide a mistake.
random_net = nl.Network(CONTEXT, TRANSFORMER)
random_net.parameters[:] = np.random.default_rng(0).normal(scale=0.5, size=len(random_net.parameters))
first_tokens = corpus.train[:CONTEXT]
ours = transformer(first_tokens, random_net)
largest_difference = np.abs(random_net(np.array([first_tokens]))[0] - ours).max()
print(f"\nThe model has {len(random_net.parameters):,} parameters.")
print(f"Our probabilities differ from the library's by at most {largest_difference:.1g}.")

# %% [markdown]
# That is the whole forward pass of a transformer, and automatic differentiation (lesson 38) supplies the
# backward pass. The gradient of the normalisation would be easy to get wrong by hand, since every input also
# changes the mean and the variance. As a layer of our own, it needs no derivative from us, and the property
# test confirms the one that the library finds.


# %%
@nl.layer(gain=("inputs",), bias=("inputs",), start={"gain": 1.0, "bias": 0.0})
def own_norm(x, gain, bias):
    """Layer normalisation as a layer of our own."""
    return layer_norm(x, gain, bias)


print("Our layer keeps these laws:", testing.check_layer(own_norm(), inputs=(2, 4)))

# %% [markdown]
# ## An experiment: a small language model
#
# We train on Shakespeare, as in lesson 46, and again measure the cross-entropy at each position of the test
# windows. Our baseline needs no network. A *bigram model* counts how often each character follows each other
# one in the training text, in a table with a row for each present character. Dividing a row by its sum gives
# the probabilities of the next character. We start every count at 1, so that a pair that was never seen does
# not get the probability 0, and an infinite loss.

# %%
EPOCHS = 2
RATE = 0.005
SEEDS = range(3)

train_x, train_d = corpus.windows(CONTEXT)
test_x, test_d = corpus.windows(CONTEXT, "test")


def trained_networks(stack):
    """Return a trained network of these layers for each seed."""
    networks = []
    for seed in SEEDS:
        net = nl.Network(CONTEXT, stack, dtype="float32", random_state=seed)
        rule = rules.Adam(RATE, batch_size=32, loss="cross_entropy")
        nl.train(net, rule, train_x, train_d, epochs=EPOCHS, shuffle=True, random_state=seed)
        networks.append(net)
    return networks


def loss_by_position(networks):
    """Return the test loss at each position of the window, as a median over the networks."""
    one_hot = np.eye(VOCABULARY)[test_d]
    losses = []
    for net in networks:
        true_probabilities = np.sum(net(test_x) * one_hot, axis=2)
        losses.append(np.mean(-np.log(true_probabilities), axis=0))
    return np.median(losses, axis=0)


counts = np.ones((VOCABULARY, VOCABULARY))
for present, following in zip(train_x.ravel(), train_d.ravel(), strict=True):
    counts[present, following] += 1
bigrams = counts / counts.sum(axis=1, keepdims=True)
bigram_probabilities = bigrams[test_x, test_d]  # Each input picks a row, and its target picks the column.
bigram_losses = np.mean(-np.log(bigram_probabilities), axis=0)

models = trained_networks(TRANSFORMER)
transformer_losses = loss_by_position(models)

print()
figure, ax = plots.panels()
for name, losses in [("bigram model", bigram_losses), ("transformer", transformer_losses)]:
    print(f"The {name} has the test loss {losses.mean():.2f}, or the perplexity {np.exp(losses.mean()):.1f}.")
    ax.plot(losses, "o-", label=name)
ax.set(xlabel="position in the window", ylabel="test loss")
ax.legend()
plots.show(figure, "47_losses")

# %% [markdown]
# The *perplexity* is the exponential of the loss. Guessing evenly among $N$ characters has the loss $\ln N$,
# and so the perplexity $N$. The transformer is thus as unsure as somebody who guesses among about 8
# characters, and the bigram model as somebody who guesses among 12 or 13.
#
# At position 0, both know one character, and the transformer is the worse of the two. Counting is hard to
# beat there, and the transformer must use the same blocks for all the other positions too. Its loss then
# falls over the next few positions, and stays low, whereas the loss in lesson 46 rose again. It also stops
# falling, so this small model makes little use of anything more than a few characters back. Here is the
# attention of its first block, which is layer 2.

# %%
model = models[0]
example = corpus.decode(test_x[1])
plots.show(plots.attention(model, test_x[1], 2, tokens=example), "47_attention")

# %% [markdown]
# Most of the weight lies in a narrow band on the diagonal and just below it. The heads have learned to look
# mainly at the last few characters. The layer of lesson 46 could not do this, since it did not know which
# characters were the last few. The shades still vary along the band, because the letters count too.
#
# ### Letting it write
#
# To continue a text, we take the probabilities at its last position, draw one character by them, append it,
# and repeat. This is called *autoregressive* generation. If the text is shorter than the window, we fill the
# rest of the window with token 0, and read the output at the text's own last position. The mask hides the
# filling from that position.
#
# A *temperature* $\tau$ (the Greek letter tau) controls the randomness, as it did in lesson 41. We divide
# each score $v$ of the last layer by $\tau$ before the softmax. Since $\exp(v / \tau) = \exp(v)^{1/\tau}$,
# this is the same as raising each probability to the power $1/\tau$, and dividing by the new sum. A
# temperature below 1 favours the likely characters still more, and one above 1 evens the chances out. With
# $\tau = 0.5$, for example, the probabilities $0.75$ and $0.25$ are squared, and become $0.9$ and $0.1$.


# %%
def next_probabilities(net, text):
    """Return the probability of each character to follow this text, of which the network sees the end."""
    tokens = corpus.encode(text[-CONTEXT:])
    window = np.zeros((1, CONTEXT), dtype=int)
    window[0, : len(tokens)] = tokens
    probabilities = net(window)[0, len(tokens) - 1]
    return probabilities.astype(float)  # We go on with 16 digits, in place of the network's 7.


def write(net, text, length, temperature):
    """Return the text, continued by so many characters."""
    if temperature <= 0:
        raise ValueError("The temperature must be above 0. Try 0.01 for the most likely characters.")
    rng = np.random.default_rng(0)
    for _ in range(length):
        probabilities = next_probabilities(net, text)
        ratios = probabilities / probabilities.max()  # The largest is now 1, and no power can round it to 0.
        powers = ratios ** (1 / temperature)
        token = rng.choice(VOCABULARY, p=powers / powers.sum())  # p gives the probability of each choice.
        text = text + corpus.alphabet[token]
    return text


letter_r = corpus.encode("r")[0]
chance_of_r = {}
print()
for text in ["my fathe", "htaf yme"]:
    chance_of_r[text] = np.median([next_probabilities(net, text)[letter_r] for net in models])
    print(f"After {text!r}, the letter 'r' has the median probability {chance_of_r[text]:.2f}.")
for temperature in [0.5, 1.0]:
    print(f"\nAt the temperature {temperature}, the model writes:")
    print(write(model, "MENENIUS:\n", 200, temperature))

# %% [markdown]
# The order of the letters now matters. The writing means nothing, but after only two epochs it has short
# English words, and others that could be English. At the lower temperature, more of the words are real, and
# they repeat more. Large language models are built from much the same parts and are first trained on the same
# loss, but they have billions of parameters, and vastly more text. Notice what that loss rewards: a *likely*
# continuation, which need not be a true one.
#
# ## A failure: a deep stack without shortcuts
#
# Do we really need the shortcuts? To find out, we build the block from its pieces. `nl.Residual` puts a
# shortcut around the layers that it is given. We train four blocks, with and without shortcuts, on a small
# part of the text, and watch the *training* loss, because the question is how well they learn, and not how
# well they generalise.

# %%
FEW_WINDOWS = 1000
SHORT_EPOCHS = 5

few_x = train_x[:FEW_WINDOWS]
few_d = train_d[:FEW_WINDOWS]

# A model that ignores its input can do no better than to give each token its share of the targets.
frequencies = np.bincount(few_d.ravel()) / few_d.size  # np.bincount counts how often each token occurs.
frequency_loss = np.mean(-np.log(frequencies[few_d]))


def blocks_from_pieces(count, shortcuts):
    """Return the layers of so many blocks, with or without their residual connections."""
    stack = []
    for _ in range(count):
        gather = [layers.LayerNorm(), layers.SelfAttention(HEADS)]
        work = [layers.LayerNorm(), layers.TokenDense(4 * WIDTH, neurons.relu), layers.TokenDense(WIDTH)]
        if shortcuts:
            stack += [nl.Residual(gather), nl.Residual(work)]
        else:
            stack += gather + work
    return stack


def training_curves(count):
    """Return the median training loss in each epoch, for so many blocks with and without shortcuts."""
    curves = {}
    for name, shortcuts in [("with shortcuts", True), ("without shortcuts", False)]:
        stack = language_model(blocks_from_pieces(count, shortcuts))
        losses = []
        for seed in SEEDS:
            net = nl.Network(CONTEXT, stack, dtype="float32", random_state=seed)
            rule = rules.Adam(RATE, batch_size=32, loss="cross_entropy")
            history = nl.train(net, rule, few_x, few_d, epochs=SHORT_EPOCHS, shuffle=True, random_state=seed)
            losses.append(history.loss)
        curves[name] = np.median(losses, axis=0)
    return curves


def draw_training(curves):
    """Return a figure of the training curves, beside the loss of a model that ignores its input."""
    epochs = range(1, SHORT_EPOCHS + 1)
    figure, ax = plots.panels()
    for name, losses in curves.items():
        ax.plot(epochs, losses, "o-", label=name)
    ax.axhline(frequency_loss, color="grey", linestyle=":", label="ignoring the input")
    ax.set(xlabel="epoch", ylabel="median training loss", xticks=epochs)
    ax.legend(loc="lower left")
    return figure


DEEP_BLOCKS = 4
deep_curves = training_curves(DEEP_BLOCKS)


def draw_depth(blocks):
    """Return the figure of the training curves for this many blocks."""
    if blocks == DEEP_BLOCKS:  # We have just trained these networks.
        return draw_training(deep_curves)
    return draw_training(training_curves(blocks))


plots.slider(draw_depth, "47_shortcuts", blocks=[1, 2, 3, 4], start=DEEP_BLOCKS)

# %% [markdown]
# Both networks have the same layers, and the same number of parameters. With shortcuts, the loss falls in
# every epoch. Without them, it falls to the dotted line and stays there for the rest of the run. That line is
# the loss of a model that ignores its input, and knows only how common each character is. The trouble comes
# with depth: one block learns almost as well without shortcuts, as you can see by calling
# `training_curves(1)`.
#
# Move the slider to use fewer blocks. Each move trains six networks, which takes a few seconds. A single
# block learns almost as well without shortcuts. Two blocks start late, and three are already stuck.
#
# Why does the deep stack fail? Each attention layer replaces a token by an average of several, and after a
# few such averages, the tokens of a window look alike (exercise 47.6). The top of the network can then no
# longer tell which character stood where. A shortcut keeps each token's own vector on the way up, and gives
# the gradient a direct way down.
#
# ## The same model in PyTorch's terms
#
# Larger models are trained with libraries that can use a graphics card, such as PyTorch. You already know its
# ideas, and need only its names. A *tensor* is an array whose operations can be recorded for automatic
# differentiation. A layer or a network is a class that inherits from `nn.Module`, as our layer in lesson 10
# did from `nl.Layer`. Its `__init__` (lesson 38) creates the layers, each of which is told the size of its
# input, and its `forward` computes the output for a whole mini-batch. Calling the object, as in `block(x)`,
# runs `forward`. The setting `batch_first=True` says that the first axis counts the samples. PyTorch's
# attention returns its weights as well as its output, and we ignore the weights.
#
# The course does not need PyTorch, so the code below is not run. To try it, install PyTorch with
# `pip install torch`, and paste the code into a new cell here, where it finds our constants and our data.
#
# ```python
# import torch
# from torch import nn
#
#
# class Block(nn.Module):
#     def __init__(self):
#         super().__init__()  # This lets nn.Module keep track of the layers below.
#         self.attention_norm = nn.LayerNorm(WIDTH)
#         self.attention = nn.MultiheadAttention(WIDTH, HEADS, bias=False, batch_first=True)
#         self.network_norm = nn.LayerNorm(WIDTH)
#         self.hidden = nn.Linear(WIDTH, 4 * WIDTH)
#         self.output = nn.Linear(4 * WIDTH, WIDTH)
#
#     def forward(self, x):  # The axes of x are the samples, the tokens and the width.
#         positions = torch.arange(x.shape[1])
#         is_later = positions > positions.reshape(-1, 1)
#         copy = self.attention_norm(x)
#         gathered, _ = self.attention(query=copy, key=copy, value=copy, attn_mask=is_later)
#         x = x + gathered
#         copy = self.network_norm(x)
#         return x + self.output(torch.relu(self.hidden(copy)))
#
#
# class LanguageModel(nn.Module):
#     def __init__(self):
#         super().__init__()
#         self.characters = nn.Embedding(VOCABULARY, WIDTH)
#         self.positions = nn.Embedding(CONTEXT, WIDTH)
#         self.blocks = nn.ModuleList([Block() for _ in range(BLOCKS)])
#         self.last_norm = nn.LayerNorm(WIDTH)
#         self.readout = nn.Linear(WIDTH, VOCABULARY)
#
#     def forward(self, tokens):
#         x = self.characters(tokens) + self.positions(torch.arange(tokens.shape[1]))
#         for block in self.blocks:
#             x = block(x)
#         return self.readout(self.last_norm(x))  # These are scores, not probabilities.
#
#
# def train(model, x, d):
#     optimiser = torch.optim.Adam(model.parameters(), lr=RATE)
#     for _ in range(EPOCHS):
#         for rows in torch.randperm(len(x)).split(32):  # Shuffle, and cut into mini-batches.
#             scores = model(x[rows]).reshape(-1, VOCABULARY)  # Each token gets a row.
#             loss = nn.functional.cross_entropy(scores, d[rows].reshape(-1))
#             optimiser.zero_grad()  # Clear the gradients of the last step.
#             loss.backward()  # Backpropagate.
#             optimiser.step()  # Change the parameters.
#
#
# torch_model = LanguageModel()
# train(torch_model, torch.tensor(train_x), torch.tensor(train_d))
# ```
#
# Three differences often catch beginners. The model has no softmax, because `cross_entropy` takes the scores
# and applies the softmax itself. You write the training loop yourself. And `backward` *adds* to the gradients
# that are stored, so you must clear them in each step. Given the same parameters, this model computes the
# same probabilities as ours. It draws its first parameters differently, so training ends at other numbers.
#
# | In this course | In PyTorch |
# |---|---|
# | `np.array` | `torch.tensor` |
# | `nl.Network`, or a layer of your own | a subclass of `nn.Module` |
# | `layers.Dense`, `layers.TokenDense` | `nn.Linear`, with the activation as a separate call |
# | a layer's `weights` and `bias` | its `weight` and `bias`, in the same shapes |
# | `layers.Embedding` | `nn.Embedding` |
# | `layers.PositionEmbedding` | a second `nn.Embedding`, which is given the positions |
# | `layers.SelfAttention` | `nn.MultiheadAttention`, with the mask as `attn_mask` |
# | its `query`, `key` and `value` | `in_proj_weight`, which holds the three, one under another |
# | its `output` | `out_proj.weight` |
# | `layers.LayerNorm` and its `gain` | `nn.LayerNorm` and its `weight` |
# | `nl.Residual(layer)` | `x + layer(x)` |
# | `layers.Conv2D`, `layers.MaxPool2D` | `nn.Conv2d`, `nn.MaxPool2d` |
# | `layers.Softmax` with `loss="cross_entropy"` | `nn.functional.cross_entropy` on the scores |
# | `rules.Adam(rate)` | `torch.optim.Adam(model.parameters(), lr=rate)` |
# | `nl.train` | a loop with `zero_grad`, `backward` and `step` |
#
# ## Summary
#
# - A position embedding adds a learned vector for each position, so that attention can use the order.
# - A block has attention, which moves information between tokens, and a feed-forward network for each token.
# - A residual connection, $y = x + F(x)$, lets both the signal and the gradient go around a layer.
# - Layer normalisation standardises each token by its own mean and variance, and then scales and shifts it.
# - A language model writes by drawing one token after another. The temperature sets how random it is.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, and run it. Give numbers to two
# decimals, and several numbers as a list.
#
# - **47.1**, by hand. Apply layer normalisation to the token $(2, 4, 4, 10)$. Every gain is 2, every bias is
#   0.5, and you may ignore $\varepsilon$. Give the first and the last output.
# - **47.2**, in code. `second_half(X, W1, W2)` should compute the second half of a block, from $X'$ to $X''$,
#   for the tokens in the rows of `X`. All the gains are 1, and all the biases are 0. Use
#   $\varepsilon = 10^{-5}$, or call the functions of this lesson.
# - **47.3**, by hand. Give the number of parameters of one block of the width 8, with 2 heads and 32 hidden
#   neurons. Then take three layers in a row that work on single numbers, each with a shortcut. Their slopes
#   $F'$ are $0.5$, $-0.2$ and $0.4$. Give the factor by which the gradient is multiplied on its way back
#   through all three.
# - **47.4**, in code. `train_residual(W1, W2, x, d, rate, epochs)` should train the network
#   $h = x + \tanh(W_1 x)$, $y = h + \tanh(W_2 h)$ on one sample, whose input `x` and target `d` are vectors.
#   Each epoch is one step of backpropagation on half the sum of the squared errors. Return the new `W1` and
#   `W2`.


# %%
def second_half(X, W1, W2):
    raise NotImplementedError


def train_residual(W1, W2, x, d, rate, epochs):
    raise NotImplementedError


print()
nl.course.check("47.1", ...)
nl.course.check("47.2", second_half)
nl.course.check("47.3", ...)
nl.course.check("47.4", train_residual)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **47.5**. Make a copy of the list `TRANSFORMER` without its position embedding, train it with
#   `trained_networks`, and compare `loss_by_position` with `transformer_losses`. In which part of the window
#   are the positions missed most?
# - **47.6**. See the tokens become alike. Build untrained networks from an embedding, a position embedding
#   and `blocks_from_pieces(count, shortcuts)`, with no layers after these, for 1, 2 and 4 blocks. Run them on
#   `test_x[:100]`, and find the mean cosine of the angle between the last two tokens of a window (lesson 30).
#   Compare the networks with and without shortcuts.
# - **47.7**. Let `model` continue `"MENENIUS:\n"` by 1,000 characters, once at each of the temperatures 0.01,
#   0.5, 1 and 2. Cut each text into words with `text.split()`. Cut the training text,
#   `corpus.decode(corpus.train)`, in the same way. What share of the model's words are among its words, and
#   how many different words does the model write? Why is the lowest temperature not the best?
#
# ## Sources
#
# - He, Zhang, Ren and Sun (2016), *Deep residual learning for image recognition*.
# - Ba, Kiros and Hinton (2016), *Layer normalization*.
# - Vaswani and others (2017), *Attention is all you need*, which introduced the transformer.
# - Radford and others (2019), *Language models are unsupervised multitask learners*, on GPT-2.
# - Paszke and others (2019), *PyTorch: an imperative style, high-performance deep learning library*.
