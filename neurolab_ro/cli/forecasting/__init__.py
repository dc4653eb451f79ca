"""The parts of the command `neurolab-ro forecast`.

`model_options` and `option_types` read the options. `one_series`, `many_series` and `saved_model` are the
three ways to run the command, and `results` prints and writes what they find.
"""
