"""Today's networks learn what they are known for. The tasks are in tests/benchmarks/deep_learning.py."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from neurolab_ro import layers

pytestmark = pytest.mark.compiled
tasks = SimpleNamespace(**runpy.run_path(Path(__file__).parents[1] / "benchmarks" / "deep_learning.py"))


def test_a_small_convolutional_network_reads_digits():
    assert np.median([tasks.digits(seed) for seed in range(3)]) >= 0.96


def test_an_lstm_learns_a_delay_of_100_steps_that_an_elman_network_does_not():
    assert sum(tasks.delay(layers.LSTM, seed) > 0.95 for seed in range(5)) >= 4
    assert sum(tasks.delay(layers.Recurrent, seed) < 0.8 for seed in range(5)) >= 4


def test_a_transformer_reverses_sequences():
    assert np.median([tasks.reversal(seed) for seed in range(3)]) > 0.99


def test_a_transformer_beats_a_bigram_model_on_held_out_text():
    assert tasks.text(seed=0, epochs=2) < tasks.bigram() - 0.1
