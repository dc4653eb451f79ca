"""An epoch of Adam in float32, beside JAX and PyTorch: `python mini_batches.py [words in a case's name]`.

All three train the same network from the same weights on the same batches, and the script checks that they
reach the same loss. Our time is that of a whole call of `nl.train`, with its checks and its first and final
loss, over its epochs. JAX gets `jit` of a `scan` over batches that are already cut and on its device, with
the inputs' products taken out of the loop over time. All may use every core, and PyTorch is timed on one too.
"""

import sys
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
from timing import report, side_by_side

import neurolab_ro as nl
from neurolab_ro import layers, neurons, rules

RATE = 0.001
rng = np.random.default_rng(0)


@dataclass
class Case:
    """x and d have a first axis over the samples, which are rows or whole sequences."""

    name: str
    inputs: Any
    stack: list
    x: np.ndarray
    d: np.ndarray
    batch: int

    @property
    def epochs(self):
        """Small networks get more, so that every turn lasts some tens of milliseconds at least."""
        weights = len(nl.Network(self.inputs, self.stack).parameters)
        return 100 if weights < 5000 and self.x.size < 300_000 else 20

    @property
    def classifies(self):
        return isinstance(self.stack[-1], layers.Softmax)


def dense(*sizes, rows, batch, neuron=neurons.tanh):
    stack = [*(layers.Dense(size, neuron) for size in sizes[1:-1]), layers.Dense(sizes[-1]), layers.Softmax()]
    x = rng.standard_normal((rows, sizes[0]), dtype="f")
    d = np.eye(sizes[-1], dtype="f")[rng.integers(sizes[-1], size=rows)]
    return Case(
        f"Dense {'-'.join(map(str, sizes))}, {rows:,} rows, batch {batch}", sizes[0], stack, x, d, batch
    )


def recurrent(kind, units, batch, sequences, steps=100, inputs=4):
    x = rng.standard_normal((sequences, steps, inputs), dtype="f")
    name = f"{kind.__name__} {units}, {sequences} sequences of {steps}, batch {batch}"
    return Case(name, inputs, [kind(units), layers.Dense(1)], x, x[..., :1].cumsum(axis=1) / 10, batch)


def convolutional(rows=3968, batch=32):
    images, labels, *_ = nl.datasets.mnist()
    stack = [layers.Conv2D(8, 5, neurons.relu), layers.MaxPool2D(2), layers.Conv2D(16, 5, neurons.relu)]
    stack += [layers.MaxPool2D(2), layers.Dense(10), layers.Softmax()]
    d = np.eye(10, dtype="f")[labels[:rows]]
    return Case(
        f"Convolutional 8-16, {rows:,} images, batch {batch}",
        (1, 28, 28),
        stack,
        images[:rows].astype("f"),
        d,
        batch,
    )


def transformer(tokens=32, width=64, rows=512, batch=32):
    stack = [layers.Embedding(65, width), layers.PositionEmbedding(), layers.TransformerBlock(4)]
    stack += [layers.TransformerBlock(4), layers.TokenDense(65), layers.Softmax()]
    text = rng.integers(65, size=(rows, tokens + 1))
    name = f"Transformer 2 × {width}, {rows} rows of {tokens} tokens, batch {batch}"
    return Case(name, tokens, stack, text[:, :-1].astype("f"), np.eye(65, dtype="f")[text[:, 1:]], batch)


def cases():
    yield dense(4, 8, 3, rows=1600, batch=8)
    yield dense(16, 32, 2, rows=1600, batch=32)
    yield dense(64, 32, 10, rows=1600, batch=32)
    yield dense(64, 32, 10, rows=3840, batch=128)
    yield dense(30, 50, 50, 5, rows=2000, batch=50, neuron=neurons.relu)
    yield dense(200, 256, 10, rows=3968, batch=128)
    yield dense(784, 100, 10, rows=3968, batch=128, neuron=neurons.relu)
    yield dense(784, 100, 10, rows=3968, batch=32, neuron=neurons.relu)
    yield dense(784, 512, 512, 10, rows=2048, batch=256, neuron=neurons.relu)
    for kind in (layers.Recurrent, layers.GRU, layers.LSTM):
        for units in (8, 32):
            yield recurrent(kind, units, batch=1, sequences=16)
    for kind, units in [
        (layers.Recurrent, 32),
        (layers.GRU, 16),
        (layers.LSTM, 32),
        (layers.GRU, 64),
        (layers.LSTM, 128),
    ]:
        yield recurrent(kind, units, batch=32, sequences=128)
    yield convolutional()
    yield transformer()


def ours(case, start):
    batch_size = rules.Sequences(case.batch) if start.state_size else case.batch
    rule = rules.Adam(RATE, batch_size=batch_size, loss="cross_entropy" if case.classifies else "squared")
    epochs = case.epochs

    def work():
        return nl.train(deepcopy(start), rule, case.x, case.d, epochs=epochs, progress=False).epochs

    return work, nl.train(deepcopy(start), rule, case.x, case.d, epochs=1, progress=False).loss[0]


def weights_of(net):
    return [
        {name: np.array(place.view(name, net.parameters)) for name in place.parameters}
        for place in net.wiring.places
    ]


def with_jax(case, start):
    import jax
    import jax.numpy as jnp

    functions = {"tanh": jnp.tanh, "relu": jax.nn.relu, "linear": lambda v: v}

    def normalise(x, gain, bias):
        return gain * jax.nn.standardize(x, epsilon=1e-5) + bias

    def over_time(layer, p, x):
        size = layer.size
        if isinstance(layer, layers.Recurrent):
            w, u = p["weights"][:, :-size], p["weights"][:, -size:]
        else:
            w, u = p["weights"].reshape(-1, x.shape[-1]), p["recurrent_weights"].reshape(-1, size)

        def step(state, v):
            h, c = state
            if isinstance(layer, layers.Recurrent):
                h = jnp.tanh(v + h @ u.T)
            elif isinstance(layer, layers.LSTM):
                i, f, g, o = jnp.split(v + h @ u.T, 4, axis=-1)
                c = jax.nn.sigmoid(f) * c + jax.nn.sigmoid(i) * jnp.tanh(g)
                h = jax.nn.sigmoid(o) * jnp.tanh(c)
            else:
                past = h @ u.T
                r, z = jnp.split(jax.nn.sigmoid(v[..., : 2 * size] + past[..., : 2 * size]), 2, axis=-1)
                n = jnp.tanh(v[..., 2 * size :] + r * (past[..., 2 * size :] + p["recurrent_bias"]))
                h = n + z * (h - n)
            return (h, c), h

        v = x.swapaxes(0, 1) @ w.T + p["bias"].ravel()
        v = v[:, 0] if len(x) == 1 else v  # A single sequence is faster without its batch axis.
        zeros = jnp.zeros((*v.shape[1:-1], size))
        y = jax.lax.scan(step, (zeros, zeros if isinstance(layer, layers.LSTM) else ()), v)[1]
        return y[None] if len(x) == 1 else y.swapaxes(0, 1)

    def apply(layer, p, x):
        match layer:
            case layers.Dense() | layers.TokenDense():
                x = x.reshape(len(x), -1) if x.ndim == 4 else x
                return functions[layer.neuron.name](x @ p["weights"].T + p["bias"])
            case layers.Conv2D():
                return jax.nn.relu(jax.lax.conv(x, p["weights"], (1, 1), "VALID") + p["bias"][:, None, None])
            case layers.MaxPool2D():
                return x.reshape(*x.shape[:2], x.shape[2] // 2, 2, x.shape[3] // 2, 2).max(axis=(3, 5))
            case layers.Softmax():
                return jax.nn.log_softmax(x)
            case layers.Embedding():
                return p["weights"][x.astype(int)]
            case layers.PositionEmbedding():
                return x + p["weights"]
            case layers.TransformerBlock():
                z = normalise(x, p["attention_gain"], p["attention_bias"])
                q, k, v = (
                    (z @ p[name].T).reshape(*x.shape[:2], layer.heads, -1)
                    for name in ("query", "key", "value")
                )
                x = x + jax.nn.dot_product_attention(q, k, v, is_causal=True).reshape(x.shape) @ p["output"].T
                z = normalise(x, p["network_gain"], p["network_bias"])
                return (
                    x
                    + jax.nn.relu(z @ p["hidden_weights"].T + p["hidden_bias"]) @ p["output_weights"].T
                    + p["output_bias"]
                )
        return over_time(layer, p, x)

    def loss(parameters, x, d):
        for layer, p in zip(case.stack, parameters, strict=True):
            x = apply(layer, p, x)
        return -(d * x).sum() / len(x) if case.classifies else 0.5 * ((d - x) ** 2).mean()

    def step(carried, batch):
        parameters, mean, square, n = carried
        value, g = jax.value_and_grad(loss)(parameters, *batch)
        mean = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, mean, g)
        square = jax.tree.map(lambda s, g: 0.999 * s + 0.001 * g * g, square, g)
        first, second = 1 - 0.9**n, 1 - 0.999**n
        parameters = jax.tree.map(
            lambda w, m, s: w - RATE / first * m / (jnp.sqrt(s / second) + 1e-8), parameters, mean, square
        )
        return (parameters, mean, square, n + 1), value

    batches = tuple(jnp.array(a.reshape(-1, case.batch, *a.shape[1:])) for a in (case.x, case.d))
    parameters = jax.tree.map(jnp.array, weights_of(start))
    epochs = case.epochs
    zeros = jax.tree.map(jnp.zeros_like, parameters)
    carried = (parameters, zeros, zeros, jnp.float32(1))
    if isinstance(case.stack[0], layers.Conv2D):  # On a CPU, its convolutions are very slow inside a scan.
        one_step = jax.jit(step)
        cut = list(zip(*batches, strict=True))

        def epoch(carried, batches):
            values = []
            for batch in cut:
                carried, value = one_step(carried, batch)
                values.append(value)
            return carried, np.array(values)
    else:
        epoch = jax.jit(lambda carried, batches: jax.lax.scan(step, carried, batches))

    def work():
        latest = carried
        for _ in range(epochs):
            latest, _ = epoch(latest, batches)
        jax.block_until_ready(latest)
        return epochs

    return work, float(epoch(carried, batches)[1].mean())


def with_torch(case, start, threads):
    import torch
    from torch import nn
    from torch.nn import functional

    def module_for(layer, p, inputs):
        """Return PyTorch's own module, with our first weights.

        Its second bias is left at zero, and frozen.
        """
        match layer:
            case layers.Recurrent():
                module = nn.RNN(inputs, layer.size, batch_first=True)
                values = [p["weights"][:, :inputs], p["weights"][:, inputs:], p["bias"], 0 * p["bias"]]
            case layers.LSTM() | layers.GRU():
                module = getattr(nn, type(layer).__name__)(inputs, layer.size, batch_first=True)
                values = [p["weights"], p["recurrent_weights"], p["bias"], 0 * p["bias"]]
            case _:
                return nn.ParameterDict(
                    {name: nn.Parameter(torch.tensor(value)) for name, value in p.items()}
                )
        for parameter, value in zip(module.parameters(), values, strict=True):
            parameter.data = torch.tensor(value).reshape(parameter.shape)
        module.bias_hh_l0.requires_grad = False
        return module

    def apply(layer, p, x):
        match layer:
            case layers.Dense() | layers.TokenDense():
                v = functional.linear(x.flatten(1) if x.ndim == 4 else x, p["weights"], p["bias"])
                return v if layer.neuron is neurons.linear else getattr(torch, layer.neuron.name)(v)
            case layers.Conv2D():
                return functional.conv2d(x, p["weights"], p["bias"]).relu()
            case layers.MaxPool2D():
                return functional.max_pool2d(x.contiguous(memory_format=torch.channels_last), 2)
            case layers.Softmax():
                return x.log_softmax(-1)
            case layers.Embedding():
                return functional.embedding(x.long(), p["weights"])
            case layers.PositionEmbedding():
                return x + p["weights"]
            case layers.TransformerBlock():
                z = functional.layer_norm(x, x.shape[-1:], p["attention_gain"], p["attention_bias"])
                q, k, v = (
                    (z @ p[name].T).unflatten(-1, (layer.heads, -1)).transpose(1, 2)
                    for name in ("query", "key", "value")
                )
                gathered = functional.scaled_dot_product_attention(q, k, v, is_causal=True)
                x = x + gathered.transpose(1, 2).flatten(2) @ p["output"].T
                z = functional.layer_norm(x, x.shape[-1:], p["network_gain"], p["network_bias"])
                hidden = functional.linear(z, p["hidden_weights"], p["hidden_bias"]).relu()
                return x + functional.linear(hidden, p["output_weights"], p["output_bias"])
        return p(x)[0]

    pairs = zip(start.layers, weights_of(start), strict=True)
    modules = nn.ModuleList(module_for(layer.description, p, layer.inputs) for layer, p in pairs)
    optimiser = torch.optim.Adam([p for p in modules.parameters() if p.requires_grad], RATE, fused=True)
    batches = list(
        zip(torch.tensor(case.x).split(case.batch), torch.tensor(case.d).split(case.batch), strict=True)
    )

    def epoch():
        torch.set_num_threads(threads)
        total = 0.0
        for x, d in batches:
            for layer, module in zip(case.stack, modules, strict=True):
                x = apply(layer, module, x)
            loss = -(d * x).sum() / len(x) if case.classifies else 0.5 * functional.mse_loss(x, d)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            total += loss.item()
        return total / len(batches)

    return lambda: (epoch(), 1)[1], epoch()


def main(words):
    import os

    for case in cases():
        if words and not any(word in case.name for word in words):
            continue
        start = nl.Network(case.inputs, case.stack, dtype="float32")
        work, loss = ours(case, start)
        loss *= np.prod(start.output_shape[:-1]) if case.classifies else 0.5  # This is the peers' form of it.
        peers = {"JAX": with_jax(case, start)}
        if "--no-torch" not in sys.argv:
            peers |= {threads: with_torch(case, start, threads) for threads in (1, os.cpu_count())}
        for name, (_, peers_loss) in peers.items():
            assert np.isclose(loss, peers_loss, rtol=0.01), (
                f"{case.name}: {loss}, but {name} has {peers_loss}"
            )
        times = side_by_side(
            {"ours": work} | {name: peer for name, (peer, _) in peers.items()}, seconds=2, rounds=2
        )
        torch_times = [times.pop(name) for name in peers if name != "JAX"]
        report(case.name, times | ({"PyTorch": min(torch_times)} if torch_times else {}))


if __name__ == "__main__":
    main([word for word in sys.argv[1:] if not word.startswith("--")])
