"""The training algorithms, one in each file.

| File | Algorithm |
|---|---|
| `sample_by_sample` | Learning from one sample's signals at a time, with no gradient |
| `local_rules` | The same, for a rule that is written as one function |
| `stream` | The same, for samples that arrive one by one, as an agent's do |
| `gradient_descent` | Backpropagation: online, in mini-batches, or on the whole batch |
| `gradient_epochs` | The choice among those three, and the figures that each reports |
| `levenberg_marquardt` | Damped Gauss–Newton steps |
| `rtrl` | Real-time recurrent learning |
| `temporal_backprop` | Wan's temporal backpropagation |
| `own_epochs` | The checks on an algorithm that a user has written as a method `epochs` |

They stand on three passes over the data: `forward_pass` gives the outputs, `bptt` the gradient, and
`sensitivities` the Jacobian. `output_error` starts a backward pass. `runner` runs those passes, or
hands them to a tape, which takes many samples at a time.

A function whose name ends in `_loop` builds a loop around the functions that it is given, and `kernel`
compiles it. Read the inner function as ordinary Python. These four steps appear in most of them:

- `present(samples, row, signals)` puts a row of inputs on the network.
- `forward(...)` calls each layer's `forward`, from the first layer to the last.
- `backward(...)` calls each layer's `backward`, from the last layer to the first. This is the chain rule.
- `advance(signals)` lets one time step pass in a network with memory.
"""
