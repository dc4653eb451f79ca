import pytest

import neurolab_ro as nl


@pytest.fixture
def read(tmp_path):
    """Saves a text as a file, and reads a series from it."""

    def reading(text, *arguments, saved_as="utf-8", **options):
        (tmp_path / "data.csv").write_bytes(text.encode(saved_as))
        return nl.read_series(tmp_path / "data.csv", *arguments, **options)

    return reading
