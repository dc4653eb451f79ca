"""What the deep networks learn, as medians over five seeds: `python deep_learning.py`.

tests/layers/test_deep_learning.py holds each of them to its figure.
"""

from time import perf_counter

import numpy as np

import neurolab_ro as nl
from neurolab_ro import datasets, layers, neurons, rules

SEEDS = range(5)


def digits(seed):
    """Return the test accuracy of two 5×5 convolutions on the MNIST sample."""
    images, labels, test_images, test_labels = datasets.mnist()
    stack = [layers.Conv2D(8, 5, neurons.relu), layers.MaxPool2D(2), layers.Conv2D(16, 5, neurons.relu)]
    stack += [layers.MaxPool2D(2), layers.Dropout(0.25), layers.Dense(10), layers.Softmax()]
    net = nl.Network((1, 28, 28), stack, dtype="float32", random_state=seed)
    rule = rules.Adam(rules.Linear(0.005, 0, samples=20 * len(images)), loss="cross_entropy")
    nl.train(net, rule, images, labels, epochs=20, shuffle=True, random_state=seed, progress=False)
    return np.mean(net(test_images).argmax(axis=1) == test_labels)


def delay(kind, seed, steps=100):
    """Return the R² with which a marked number is recalled after so many steps of others like it.

    A single bit would not tell the layers apart, since an Elman network can sometimes latch that in a
    saturated neuron.
    """
    rng = np.random.default_rng(seed)

    def sequences(count):
        x = np.zeros((count, steps + 1, 2))
        x[:, :, 0] = rng.uniform(-1, 1, (count, steps + 1))
        x[:, 0, 1] = 1  # This marks the number to remember.
        return x, x[:, 0, :1]

    net = nl.Network(2, [kind(16), layers.Dense(1)], dtype="float32", random_state=seed)
    rule = rules.Adam(0.01, batch_size=rules.Sequences(32))
    nl.train(net, rule, *sequences(1024), epochs=30, shuffle=True, random_state=seed, progress=False)
    x, d = sequences(500)
    return 1 - np.mean((net(x)[:, -1] - d) ** 2) / d.var()


def transformer(tokens, vocabulary, width, seed, causal=True):
    stack = [layers.Embedding(vocabulary, width), layers.PositionEmbedding()]
    stack += [layers.TransformerBlock(heads=4, causal=causal)] * 2
    stack += [layers.LayerNorm(), layers.TokenDense(vocabulary), layers.Softmax()]
    return nl.Network(tokens, stack, dtype="float32", random_state=seed)


def reversal(seed):
    """Return the share of new rows of 10 digits that a transformer reverses without a mistake."""
    x = np.random.default_rng(seed).integers(10, size=(2500, 10))
    net = transformer(10, 10, 32, seed, causal=False)
    rule = rules.Adam(0.003, loss="cross_entropy")
    nl.train(net, rule, x[:2000], x[:2000, ::-1], epochs=5, shuffle=True, random_state=seed, progress=False)
    return np.mean((net(x[2000:]).argmax(axis=-1) == x[2000:, ::-1]).all(axis=1))


def text(seed, epochs=3):
    """Return a transformer's cross-entropy on held-out Shakespeare, in nats for each character."""
    corpus = datasets.shakespeare()
    net = transformer(32, len(corpus.alphabet), 32, seed)
    rule = rules.AdamW(0.005, loss="cross_entropy")
    nl.train(net, rule, *corpus.windows(32), epochs=epochs, shuffle=True, random_state=seed, progress=False)
    x, following = corpus.windows(32, "test")
    return -np.log(np.take_along_axis(net(x), following[..., None], axis=-1)).mean()


def bigram():
    """Return the same figure for counted pairs of characters, with the best of several smoothings."""
    corpus = datasets.shakespeare()
    counts = np.zeros((len(corpus.alphabet),) * 2)
    np.add.at(counts, corpus.windows(32), 1)
    tables = [counts + added for added in (0.001, 0.01, 0.1, 1)]
    return min(
        -np.log((table / table.sum(axis=1, keepdims=True))[corpus.windows(32, "test")]).mean()
        for table in tables
    )


if __name__ == "__main__":
    tasks = {
        "MNIST sample, accuracy": digits,
        "Reversal, whole rows right": reversal,
        "Shakespeare, nats": text,
    }
    for kind in (layers.LSTM, layers.GRU, layers.Recurrent):
        tasks[f"Delay of 100, {kind.__name__}, R²"] = lambda seed, kind=kind: delay(kind, seed)
    for name, task in tasks.items():
        began = perf_counter()
        figures = np.array([task(seed) for seed in SEEDS], dtype=float)
        seconds = (perf_counter() - began) / len(SEEDS)
        print(f"| {name} | {np.median(figures):.3f} | {figures.round(3)} | {seconds:.1f} s |", flush=True)
    print(f"| Shakespeare, bigram | {bigram():.3f} |")
