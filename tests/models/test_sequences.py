import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

import neurolab_ro as nl
from neurolab_ro import models

SPEECH = nl.datasets.speech().to_numpy()[8000:12000]


@pytest.mark.parametrize("kind", ["elman", "tdnn"])
def test_tones_of_unequal_length_are_told_apart(kind, tmp_path):
    rng, names = np.random.default_rng(0), np.array(["low", "high"] * 60)
    tones = [
        np.sin(np.arange(rng.integers(15, 30)) * (0.4 if name == "low" else 0.9) + rng.normal() * 9)
        for name in names
    ]
    models.SequenceClassifier(kind).fit(tones[:60], names[:60]).save(tmp_path / "tones.npz")
    assert nl.load(tmp_path / "tones.npz").score(tones[60:], names[60:]) > 0.95


@pytest.mark.parametrize("kind", ["elman", "jordan", "fir"])
def test_noise_is_removed_from_rows_never_seen(kind):
    clean = 50 + 10 * np.sign(np.sin(np.arange(1500) / 15))
    noisy = np.random.default_rng(0).normal(clean, 6)
    model = models.SequenceMapper(kind, 4).fit(noisy[:1000], clean[:1000])
    assert np.std((model.predict(noisy) - clean)[1000:]) < 4


@settings(max_examples=8)
@given(st.integers(1, 3999))
def test_the_pipelined_predictor_takes_a_stream_and_never_looks_ahead(cut):
    whole, stream = models.PipelinedPredictor().predict(SPEECH), models.PipelinedPredictor()
    assert_allclose(np.r_[stream.adapt(SPEECH[:cut]), stream.adapt(SPEECH[cut:])], whole, atol=1e-9)
    changed = models.PipelinedPredictor().predict(np.r_[SPEECH[:cut], 1 - SPEECH[cut:]])
    assert_array_equal(changed[: cut + 1], whole[: cut + 1])
    assert np.var(SPEECH - whole) < 0.2 * np.var(SPEECH)


@pytest.mark.parametrize("seed", range(5))
def test_a_signal_that_starts_near_zero_does_not_throw_the_filter(seed):
    wave = np.random.default_rng(seed).normal(np.sin(np.arange(3000) / 3), 0.02)
    assert np.std((wave - models.PipelinedPredictor().predict(wave))[-500:]) < 0.1


@pytest.mark.parametrize("kind", [models.SequenceClassifier, models.SequenceMapper])
def test_the_constructor_only_stores_and_a_refused_fit_leaves_the_model_unfitted(kind):
    model = clone(kind("no such kind", [3, 2], rule=nl.rules.Adam())).set_params(rule__rate=0.5)
    assert model.get_params()["rule__rate"] == 0.5 and model.hidden == [3, 2]
    with pytest.raises(nl.InputError, match="kind"):
        model.fit([[0.0], [1.0]], [0, 1])
    for use in (lambda: model.predict([[0.0], [1.0]]), lambda: model.history_):
        with pytest.raises(nl.NotFittedError, match=f"This {kind.__name__} has not been fitted"):
            use()
