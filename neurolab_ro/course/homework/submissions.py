"""Tell whose work each file is, by its folder or its name. What a file holds has no say in that."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from neurolab_ro.course.homework.folder import Student
from neurolab_ro.io.reader.cells.words import normalize_name

SHORTEST_ID_AMONG_WORDS = 3
"""A shorter id must be the whole name, or else "week 2.ipynb" would belong to the student with the id 2."""
COPY_SUFFIX = re.compile(r"( ?\(\d+\)|-Copy\d*)+$")
"""Browsers and Jupyter add this to the name of a second copy."""


@dataclass(frozen=True)
class Submissions:
    """Each student's files, the one to mark first, and the files that belong to nobody, with the reason."""

    files: dict[Student, list[Path]]
    unmatched: dict[Path, str]


def find_submissions(folder: Path, students: list[Student]) -> Submissions:
    """Share out the files in a folder and its subfolders. Of several notebooks, the newest comes first."""
    files = defaultdict(list)
    unmatched = {}
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if not path.is_file() or any(part.startswith((".", "__MACOSX")) for part in parts):
            continue
        owners = _find_owners([*parts[:-1], path.stem], students)
        if len(owners) == 1:
            files[owners[0]].append(path)
        elif owners:
            unmatched[path] = f"it could belong to {' or '.join(map(str, owners))}"
        elif path.suffix.lower() == ".zip":
            unmatched[path] = "it must be unpacked first"
        else:
            unmatched[path] = "neither its name nor its folder has a student's id or name"
    for paths in files.values():
        paths.sort(key=lambda path: (path.suffix.lower() == ".ipynb", path.stat().st_mtime), reverse=True)
    return Submissions(dict(files), unmatched)


def _find_owners(names: list[str], students: list[Student]) -> list[Student]:
    """Return whom the outermost name that mentions anybody mentions. The names inside it settle a tie.

    A folder outranks the file in it, because the lecturer or the course's site has named the folder.
    """
    owners: list[Student] = []
    for name in names:
        owners = _mentioned_in(name, owners or students) or owners
    return owners


def _mentioned_in(name: str, students: list[Student]) -> list[Student]:
    """Return the students whose id or full name stands in a name, other than as a part of someone else's."""
    words = _words(COPY_SUFFIX.sub("", name))
    mentions = []
    for student in students:
        for label in _labels_of(student):
            is_long = len(label.strip()) >= SHORTEST_ID_AMONG_WORDS
            if label == words or (is_long and label in words):
                mentions.append((student, label))
    labels = {label for _, label in mentions}
    longest = {label for label in labels if not any(label != other and label in other for other in labels)}
    return list(dict.fromkeys(student for student, label in mentions if label in longest))


@cache
def _labels_of(student: Student) -> list[str]:
    """Return the id, and the name with each of its words first, since a surname may lead or follow."""
    name = _words(student.name).split()
    orders = [" ".join(name[first:] + name[:first]) for first in range(len(name))]
    return [_words(label) for label in [student.file_name, *orders]]


@cache
def _words(text: str) -> str:
    """Return the words of a text with a space on both sides of each, so that only whole words match."""
    words = re.findall(r"[^\W_]+", normalize_name(text))
    return f" {' '.join(words)} "
