"""What a finished training run tells the user: its final loss, and why the network may still fit badly.

| File | Job |
|---|---|
| `outcome` | Measures the final loss, and reports what the losses alone show |
| `evidence` | Keeps a copy of the trained network and of some rows, and answers questions about them |
| `diagnosis` | Tries each known cause of a poor fit in turn |
| `neuron_causes` | The causes that lie in the neurons, such as saturation |
| `linear_causes` | The causes that limit a network without a nonlinear hidden layer |
"""
