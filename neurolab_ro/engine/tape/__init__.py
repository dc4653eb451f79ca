"""Running a graph of equations, and its gradient, without compiling anything for it.

A graph is turned into a *tape*: a list of instructions over one block of memory. One fixed kernel runs any
tape.

1. `schedule.py` orders the nodes, and finds those that must run one time step after another.
2. `forward.py` and `backward.py` write a statement for each node, and for each step of the chain rule.
   `script.py` collects them, and `memory.py` says where the numbers lie.
3. `encoding.py` and `products.py` choose the loops for each statement, which makes it an instruction.
4. `interpreter.py` runs the instructions, on the vectors of `simd.py`. Large ones are cut in two by
   `halves.py`, and shared with another thread by `second_core.py`.
5. `network_graph.py` reads a whole network, and `plans.py` makes its programs. `batches.py` feeds a tape with
   data, and `runner.py` is what the training loops see.
6. `single_step.py` runs one layer on one sample, among hand-written layers.
"""
