import json
import os
import stat

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import neurolab_ro as nl
from neurolab_ro import layers, neurons, rules
from tests.student import Leaky, sine

X = np.random.default_rng(0).normal(size=(30, 2))


@pytest.fixture
def net():
    hidden = layers.Dense(2, neurons.sigmoid(slope=3), mask=[[1, 0], [1, 1]])
    return nl.Network(2, [hidden, layers.Dense(1)], bypass=True, random_state=0)


@pytest.fixture
def path(net, tmp_path):
    net.save(tmp_path / "net.npz")
    return tmp_path / "net.npz"


def rewrite(path, old, new):
    arrays = dict(np.load(path))
    text = arrays["description"].tobytes().decode()
    assert old in text
    np.savez(path, **arrays | {"description": np.frombuffer(text.replace(old, new).encode(), np.uint8)})


def test_a_loaded_network_predicts_and_trains_on_as_the_saved_one(net, path):
    rule = rules.Backprop(0.1, momentum=0.9, batch_size=None)
    nl.train(net, rule, X, X[:, 0], epochs=3)
    net.save(path)
    loaded = nl.load(path)
    assert repr(loaded) == repr(net)
    for each in net, loaded:
        nl.train(each, rule, X, X[:, 0], epochs=3)
    assert_array_equal(loaded(X), net(X))


def test_a_users_parts_are_asked_for_by_name(path):
    net = nl.Network(2, [Leaky(2), layers.Dense(1, sine(gain=2))], random_state=0)
    net.save(path)
    with pytest.raises(nl.ModelFileError, match=r"parts=\[Leaky\]"):
        nl.load(path, parts=[sine])
    loaded = nl.load(path, parts=[sine, Leaky])
    assert repr(loaded) == repr(net)
    assert_array_equal(loaded.parameters, net.parameters)


@pytest.mark.parametrize("share", [0, 0.1, 0.5, 0.99])
def test_a_truncated_file_is_named(path, share):
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(nl.ModelFileError, match="truncated"):
        nl.load(path)


def test_a_newer_file_asks_for_an_upgrade(path):
    rewrite(path, '"version": 2', '"version": 99')
    with pytest.raises(nl.ModelFileError, match=r"version 99.*Upgrade"):
        nl.load(path)


@pytest.mark.parametrize("name", ["os.system", "core.train", "layers.__builtins__", "cli.main"])
def test_a_file_can_name_only_public_parts(path, name):
    rewrite(path, '"layers.Dense"', json.dumps(name))
    with pytest.raises(nl.ModelFileError):
        nl.load(path)


def test_a_pickle_in_the_file_is_never_opened(path, tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    np.savez(path, **dict(np.load(path)) | {"array0": np.array([Trap()])})
    with pytest.raises(nl.ModelFileError):
        nl.load(path)
    assert not (tmp_path / "ran").exists()


def test_a_failed_save_leaves_the_old_file_and_nothing_else(net, path, monkeypatch):
    def full(descriptor):
        raise OSError("No space left on device")

    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    net.parameters = 1
    with pytest.raises(OSError, match="No space"):
        net.save(path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


posix_only = pytest.mark.skipif(os.name != "posix", reason="needs the modes of a POSIX system")


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


@posix_only
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o664], ids=oct)
def test_saving_over_a_file_keeps_its_mode_and_never_opens_it_wider(net, path, mode, monkeypatch):
    modes_while_writing = []
    monkeypatch.setattr(os, "fsync", lambda file: modes_while_writing.append(os.fstat(file).st_mode))
    path.chmod(mode)
    net.parameters = 3
    net.save(path)
    assert mode_of(path) == mode
    assert stat.S_IMODE(modes_while_writing[0]) & ~mode == 0
    assert_array_equal(nl.load(path).parameters, net.parameters)


@posix_only
def test_a_new_file_gets_the_usual_mode(path):
    ordinary = path.with_name("ordinary")
    ordinary.touch()
    assert mode_of(path) == mode_of(ordinary)


def test_a_read_only_file_is_kept(net, path):
    before = path.read_bytes()
    path.chmod(0o444)
    net.parameters = 3
    with pytest.raises(nl.InputError, match="read-only"):
        net.save(path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


@posix_only
def test_a_named_pipe_is_not_replaced_by_a_file(net, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(nl.InputError, match="ordinary file"):
        net.save(tmp_path / "pipe")
    assert (tmp_path / "pipe").is_fifo()
