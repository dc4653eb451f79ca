"""The folder of a homework that has been set, and the record in it of what each student was asked."""

import json
import re
import unicodedata
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from neurolab_ro.utils.errors import InputError

LONGEST_FILE_NAME = 60
"""An id is cut to this length in a file's name, because Windows limits the length of a whole path."""
RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Student:
    """A row of the class list. The name is empty if the list has none."""

    id: str
    name: str

    @property
    def file_name(self) -> str:
        """The id in a form that is safe as the name of a file or a folder on any system.

        >>> Student("../2027/Ș 7", "").file_name
        '2027-S-7'
        """
        letters = [
            letter for letter in unicodedata.normalize("NFKD", self.id) if not unicodedata.combining(letter)
        ]
        name = re.sub(r"[^\w.@-]+", "-", "".join(letters))[:LONGEST_FILE_NAME].strip(".-")
        return f"id-{name}" if not name or RESERVED_ON_WINDOWS.fullmatch(name) else name

    def __str__(self) -> str:
        return self.id if self.name in ("", self.id) else f"{self.name} ({self.id})"


@dataclass(frozen=True)
class Question:
    """One task as it was put to one student, and what the key says about it."""

    number: int
    points: float
    text: str
    variable: str
    """The student's notebook keeps the answer, a dictionary or a function, under this name."""
    answers: dict[str, float] = field(default_factory=dict)
    """These are the right numbers of a problem by hand. An exercise in code has none."""
    arguments: list[str] = field(default_factory=list)
    """These are the arguments of the function that an exercise in code asks for."""
    working: str = ""
    """This is the worked answer or the reference's source, as HTML."""

    @property
    def is_by_hand(self) -> bool:
        return bool(self.answers)

    @property
    def heading(self) -> str:
        return f"Task {self.number} ({self.points:g} {'point' if self.points == 1 else 'points'})"

    @property
    def stub(self) -> str:
        """The code that the student completes."""
        if not self.is_by_hand:
            return f"def {self.variable}({', '.join(self.arguments)}):\n    raise NotImplementedError"
        lines = [f"    {json.dumps(label, ensure_ascii=False)}: ...,\n" for label in self.answers]
        return f"{self.variable} = {{\n{''.join(lines)}}}"


@dataclass(frozen=True)
class Variant:
    """One student's homework."""

    student: Student
    questions: list[Question]


@dataclass(frozen=True)
class Record:
    """All that was set. Marking reads the answers from here, so a newer NumPy cannot change a variant."""

    title: str
    secret: str
    variants: list[Variant]

    def to_json(self) -> bytes:
        return json.dumps(asdict(self), ensure_ascii=False, indent=1).encode()

    @classmethod
    def from_json(cls, content: bytes) -> Self:
        fields = json.loads(content)
        variants = []
        for variant in fields["variants"]:
            questions = [Question(**question) for question in variant["questions"]]
            variants.append(Variant(Student(**variant["student"]), questions))
        return cls(fields["title"], fields["secret"], variants)

    def variant_of(self, file_name: str) -> Variant:
        return next(variant for variant in self.variants if variant.student.file_name == file_name)


class HomeworkFolder:
    """The places in the folder. Only the files in `handouts`, `sheets` and `feedback` are for students."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.handouts = root / "handouts"
        self.sheets = root / "sheets.html"
        self.key = root / "key.html"
        self.submissions = root / "submissions"
        self.marks = root / "marks.csv"
        self.feedback = root / "feedback"
        self.private = root / "private"
        self.record = self.private / "variants.json"
        self.source = self.private / "homework.py"
        self.nbgrader = root / "nbgrader"
        self.gradebook = self.nbgrader / "gradebook.db"
        self.log = self.nbgrader / "marking.log"

    def handouts_of(self, student: Student) -> tuple[Path, Path]:
        """Return the paths of a student's notebook and sheet."""
        return self.handouts / f"{student.file_name}.ipynb", self.handouts / f"{student.file_name}.html"

    def feedback_of(self, student: Student) -> Path:
        return self.feedback / f"{student.file_name}.html"

    def read_record(self) -> Record:
        if not self.record.is_file():
            raise InputError(
                f"No homework was set in {self.root}. Name the folder that `homework set` wrote."
            )
        try:
            return Record.from_json(self.record.read_bytes())
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{self.record} is damaged. Restore it from a backup.") from None
