"""The steps of `neurolab-ro classify`. Start with `run_study` in `study.py`, which takes them in order.

1. `labels.py` turns the column of labels into classes, and splits each class into three parts.
2. `columns.py` chooses the input columns, and `models/column_encodings.py` turns them into scaled numbers.
3. `classifier.py` trains the network. The command saves it in a `TableClassifier`, from `models`.
4. `findings.py` measures the result, and `results.py` writes it.
"""
