"""Damaged files, sudden deaths, crowded and locked machines."""

import io
import json
import os
import shutil
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import neurolab_ro as nl
from neurolab_ro import layers, models

SAVED = Path(__file__).with_name("saved")
EXAMPLES = int(os.environ.get("NEUROLAB_RO_FUZZ", 150))
fuzzing = settings(max_examples=EXAMPLES, suppress_health_check=[HealthCheck.function_scoped_fixture])
TEXTS = [
    'Title\n\ndate;y;note\n01.02.2020;1,5;a\n02.02.2020;2 000,5;"b;c"\n03.02.2020;-;d\nTotal;9',
    "# year month y\n2001 1 0.5\n2001 2 -999\n2001 3 1e3\n2002 1 7\n",
    "time,y\n1/13/20 1:30 PM,1\n1/14/20 2:30 PM,2\n1/15/20 3:30 PM,3\n",
    "t\ty\n2020-01-01T00:00+01:00\t1\n2020-01-01T01:00+01:00\t2\n",
    "Jan-49,112\nFeb-49,118\nMar-49,132\n",
    "year,month,y\n2001,1,5\n2001,2,6\n2001,3,7",
]
PIECES = [
    *'\n\t ,;|"#%-:/.0179eQW',
    "",
    "\n\n",
    "99999999999999999999",
    "NA",
    "inf",
    "２",
    "ș",
    "2020Q1",
    "12:00",
]


@fuzzing
@given(
    st.sampled_from(TEXTS),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), st.sampled_from(PIECES)), max_size=5),
)
def test_a_mangled_table_is_read_or_refused(tmp_path, text, edits):
    for place, cut, piece in edits:
        at = int(place * len(text))
        text = text[:at] + piece + text[at + cut :]
    (tmp_path / "table.csv").write_text(text, encoding="utf-8-sig")
    with suppress(nl.InputError):
        table = nl.read_table(tmp_path / "table.csv")
        assert table.index.is_monotonic_increasing
        assert not np.isinf(table.select_dtypes("number")).any(axis=None)


def leaves(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from leaves(node[key])


@fuzzing
@given(
    st.sampled_from(["Network", "NARX", "LVQ", "CMAC", "Predictive", "Hopfield", "Elman", "convolutional"]),
    st.floats(0, 0.9999),
    st.sampled_from(
        [None, -1, 0, 10**12, 1e300, "os.system", "layers.Dense", [], {}, {"array": "array0"}, True]
    ),
)
def test_a_mangled_model_is_loaded_or_refused(tmp_path, name, place, value):
    path = SAVED / f"{name}.npz"
    if name == "convolutional":
        path = tmp_path / "convolutional.npz"
        hidden = [
            nl.Residual(layers.Conv2D(1, 3, padding=1)),
            layers.MaxPool2D(2),
            layers.Flatten(),
            layers.GRU(2),
        ]
        nl.Network((1, 4, 4), hidden, dtype="float32").save(path)
    with np.load(path) as saved:
        arrays = dict(saved)
    spots = list(leaves(description := json.loads(arrays["description"].tobytes())))
    node, key = spots[int(place * len(spots))]
    node[key] = value
    np.savez(
        tmp_path / "model.npz",
        **arrays | {"description": np.frombuffer(json.dumps(description).encode(), np.uint8)},
    )
    began = time.process_time()
    with suppress(nl.ModelFileError):
        nl.load(tmp_path / "model.npz")
    assert time.process_time() - began < 30, "the loader hung"


def test_a_kill_during_a_save_leaves_the_old_file_whole(tmp_path):
    nl.Network(2, [layers.Dense(1)]).save(tmp_path / "net.npz")
    code = (
        "import os, numpy, neurolab_ro as nl\n"
        "numpy.savez = lambda file, **_: (file.write(b'half'), file.flush(), os._exit(9))\n"
        "nl.Network(5, [nl.layers.Dense(1)]).save('net.npz')"
    )
    assert subprocess.call([sys.executable, "-c", code], cwd=tmp_path) == 9
    assert nl.load(tmp_path / "net.npz").inputs == 2


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_what_is_too_large_is_refused_under_a_memory_cap(python, tmp_path):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "u1", "fortran_order": False, "shape": (10**12,)})
    with zipfile.ZipFile(tmp_path / "huge.npz", "w") as archive:
        archive.writestr("description.npy", header.getvalue())
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(10**10)
    code = """
        import resource, neurolab_ro as nl
        from neurolab_ro import layers as L
        nl.read_series, nl.Network(1, [L.Dense(1)])
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + 2**29,) * 2)
        stacks = L.Dense(10**9), L.Context(), L.Symmetric(10**6), L.Recurrent(10**6), L.FIR(1, 10**10)
        attempts = [lambda: nl.load("huge.npz"), lambda: nl.read_series("huge.csv")]
        attempts += [lambda: L.DelayLine(10**10)]
        for attempt in attempts + [lambda layer=layer: nl.Network(10**7, [layer]) for layer in stacks]:
            try:
                attempt()
            except nl.NeurolabError:
                print("refused")
    """
    assert python(code).split() == ["refused"] * 8


def test_two_processes_compile_at_once_from_an_install_that_cannot_be_written(tmp_path):
    """A file stands where each cache folder would be, which stops even an administrator."""
    shutil.copytree(
        Path(nl.__file__).parent,
        tmp_path / "neurolab_ro",
        ignore=shutil.ignore_patterns("__pycache__", "files"),
    )
    for package in list(tmp_path.rglob("__init__.py")):
        package.with_name("__pycache__").touch()
    code = "import neurolab_ro as nl; print(nl.__file__, nl.neurons.tanh(0.0), nl.neurons.relu(2.0))"
    for home in tmp_path / "home", tmp_path / "neurolab_ro" / "__pycache__":
        environment = os.environ | {"XDG_CACHE_HOME": str(home), "HOME": str(home), "NUMBA_CACHE_DIR": ""}
        options = {"cwd": tmp_path, "env": environment, "stdout": subprocess.PIPE, "text": True}
        for process in [subprocess.Popen([sys.executable, "-c", code], **options) for _ in range(2)]:
            said = process.communicate()[0]
            assert said.startswith(str(tmp_path)) and said.endswith("0.0 2.0\n")


def test_fits_in_parallel_threads_give_what_they_give_alone():
    x, y = nl.datasets.moons(100, random_state=0)

    def fit(seed):
        series = nl.NARX(random_state=seed).fit(nl.datasets.airline()).forecast(3).mean
        return np.r_[series, models.MLPRegressor(epochs=9, random_state=seed).fit(x, y).predict(x)]

    with ThreadPoolExecutor(4) as pool:
        assert_array_equal(list(pool.map(fit, range(8))), list(map(fit, range(8))))


def test_a_windows_console_gets_no_encoding_error(tmp_path):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0"}
    lesson = nl.course.lessons()[3].path
    for arguments in ["-m", "neurolab_ro", "problems"], [lesson]:
        subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, env=environment, check=True, capture_output=True
        )
