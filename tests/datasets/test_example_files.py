import pytest
from scipy.io import savemat

import neurolab_ro as nl
from neurolab_ro.datasets.example_files import ExampleFile

TEXTS = {
    "only words": ("cap,y\nx,e\nnone,p\n", "y", [["x", "none"], ["e", "p"]]),
    "words without a header": ("x;e\nx;p\nb;e\n", "2", [["x", "x", "b"], ["e", "p", "e"]]),
    "numbers without a header": ("1.5,2,a\n2.5,3,b\n", "3", [[1.5, 2.5], [2, 3], ["a", "b"]]),
    "numbers as names": ("0,1,y\n5,6,a\n7,8,b\n", "y", [[5, 7], [6, 8], ["a", "b"]]),
    "years as names": ("y,2019,2020\na,1,2\nb,3,4\n", "y", [["a", "b"], [1, 3], [2, 4]]),
    "title, units and footnote": (
        "Pets\n\nm;y\nkg;-\n1,5;a\n2,5;b\nSource: us\n",
        "y",
        [[1.5, 2.5], ["a", "b"]],
    ),
    "a value like a total": ("y,x\ngood,1\naverage,2\n", "y", [["good", "average"], [1, 2]]),
    "a total": ("x,z,y\n1,1,a\n2,5,b\nTotal,6,\n", "y", [[1, 2], [1, 5], ["a", "b"]]),
    "a repeated header": ("x,y\n1,a\nx,y\n2,b\n", "y", [[1, 2], ["a", "b"]]),
    "codes": ("x,y\n1,007\n2,1.10\n", "y", [[1, 2], ["007", "1.10"]]),
    "gaps": ("x,y\n?,NA\n2,-\n3,\n", "y", [["gap", 2, 3], ["gap", "-", "gap"]]),
    "one column of numbers": ("x\n1\n2\n", "X", [["1", "2"]]),
    "one column of words": ("town\nNew York\nCluj\n", "town", [["New York", "Cluj"]]),
}


@pytest.mark.parametrize(("text", "name", "expected"), TEXTS.values(), ids=TEXTS)
def test_every_example_is_read_and_nothing_else(tmp_path, text, name, expected):
    (tmp_path / "table.csv").write_text(text)
    file = ExampleFile(tmp_path / "table.csv", name, [name])
    label = file.find(name)
    columns = [file.texts(other) if other == label else file.values(other) for other in file.names]
    assert [column.astype(object).where(column.notna(), "gap").tolist() for column in columns] == expected


def test_a_stray_word_among_numbers_is_an_error_but_many_make_categories(tmp_path):
    (tmp_path / "cars.csv").write_text("doors,mass,y\n" + "2,1,a\n4,2,a\n5more,3,b\n" * 9 + "2,heavy,b\n")
    file = ExampleFile(tmp_path / "cars.csv", "y")
    assert set(file.values("doors")) == {"2", "4", "5more"}
    with pytest.raises(nl.InputError, match=r"cars\.csv: line 29 has 'heavy' under mass"):
        file.values("mass")


def test_a_matlab_file_gives_a_column_for_each_vector(tmp_path):
    savemat(tmp_path / "data.mat", {"x": [[1, 2], [3, 4], [5, 6]], "y": [1.0, 2.0, 1.0]})
    file = ExampleFile(tmp_path / "data.mat", "y")
    assert file.values("x2").tolist() == [2, 4, 6]
    assert file.texts("y").tolist() == ["1", "2", "1"]
