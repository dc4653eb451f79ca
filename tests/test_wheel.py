"""The wheel holds all that the package needs, and the classroom's commands run from it."""

import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_has_every_file_and_sets_a_homework_outside_the_checkout(tmp_path, python):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "installed")
        packed = set(archive.namelist())
    files = [path for path in (ROOT / "neurolab_ro").rglob("*.*") if "__pycache__" not in path.parts]
    assert {path.relative_to(ROOT).as_posix() for path in files} <= packed

    (tmp_path / "class.csv").write_text("id,name\n007,Student 01\n")
    code = """
        import neurolab_ro.playground
        from neurolab_ro.cli import main

        for line in ["homework example week.py", "homework set week.py class.csv --out week"]:
            main(line.split(), standalone_mode=False)
        print(neurolab_ro.playground.__file__)
    """
    assert str(tmp_path / "installed") in python(code, PYTHONPATH=str(tmp_path / "installed"))
    assert (tmp_path / "week" / "handouts" / "007.ipynb").exists()
