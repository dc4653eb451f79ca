"""Read the students' ids and names from a CSV file or a workbook. Every cell stays text."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from neurolab_ro.course.homework.folder import Student
from neurolab_ro.io.reader.cells.words import normalize_name, tidy_label
from neurolab_ro.io.reader.files.checks import check_file
from neurolab_ro.io.reader.files.decoding import decode_text
from neurolab_ro.io.reader.files.grids import Row, pad_row
from neurolab_ro.io.reader.files.workbooks import is_workbook, open_worksheet
from neurolab_ro.utils.errors import InputError

SEPARATORS = "\t;|,"
"""The comma comes last, because names hold commas."""
ID_HEADINGS = (
    r"(student ?)?id( ?number)?|student (number|no)|((nr|numar|numarul|cod) )?matricol|matriculation number",
    r"sis user id|user ?(name|id)|login( id)?",
    r"e ?mail( address)?",
)
"""The id is the column with the first of these headings that the list has. A row's number would not last."""
FULL_NAME_HEADING = r"student|(student|full) ?name|nume(le)? (si )?prenume(le)?|nume (complet|student)"
NAME_PART_HEADING = r"((first|last|given|family|sur|fore) ?)?names?|(pre)?nume(le)?"
FOOTER = re.compile(r" |^total\b|^\W+$", re.IGNORECASE)
"""In a row with no name, such a text is no id. It is a note, a total or a ruled line."""


@dataclass(frozen=True)
class ClassList:
    """The students, and notes that tell the lecturer how the file was read."""

    students: list[Student]
    notes: list[str]


@dataclass(frozen=True)
class ColumnChoice:
    """The headings that the lecturer has named. A column that is not named is found by its usual headings."""

    id: str | None = None
    name: str | None = None

    def id_columns(self, header: Row) -> list[int]:
        """Return the position of the ids or, in a list that has none, of the names that serve as ids."""
        if self.id is not None:
            return _columns_headed(header, re.escape(_plain_words(self.id)))[:1]
        for heading in ID_HEADINGS:
            columns = _columns_headed(header, heading)
            if columns:
                return columns[:1]
        return self.name_columns(header)

    def name_columns(self, header: Row) -> list[int]:
        """Return the position of the full names, or else the positions of their parts."""
        if self.name is not None:
            return _columns_headed(header, re.escape(_plain_words(self.name)))[:1]
        return _columns_headed(header, FULL_NAME_HEADING)[:1] or _columns_headed(header, NAME_PART_HEADING)

    def count_known(self, row: Row) -> int:
        """Return how many cells of a row would be used if it were the header."""
        id_columns = self.id_columns(row)
        return len({*id_columns, *self.name_columns(row)}) if id_columns else 0


def read_class_list(
    path: Path, columns: ColumnChoice, sheet: str | None = None, encoding: str | None = None
) -> ClassList:
    """Return the students of a list that has a line of headings, perhaps under a title."""
    try:
        check_file(path)
        content = path.read_bytes()
        if is_workbook(path, content):
            worksheet = open_worksheet(content, sheet)
            rows = [worksheet.grid.texts(row) for row in range(len(worksheet.grid))]
            notes = worksheet.notes
        else:
            rows = _split_text(decode_text(content, encoding), columns)
            notes = []
        class_list = _read_rows(rows, columns)
    except (InputError, csv.Error) as error:
        raise InputError(f"Cannot read the class list {path}: {error}") from None
    return ClassList(class_list.students, notes + class_list.notes)


def refuse_shared_file_names(students: Iterable[Student]) -> None:
    """Refuse two students whose files would overwrite each other where case does not count, as on Windows."""
    by_file_name: dict[str, Student] = {}
    for student in students:
        other = by_file_name.setdefault(student.file_name.casefold(), student)
        if other != student:
            raise InputError(
                f"{other} and {student} have the same id, or ids that differ only in case, accents or "
                "punctuation. Give each their own, or name another column with --id-column."
            )


def _split_text(text: str, columns: ColumnChoice) -> list[Row]:
    """Return the rows of a text, split at the separator that brings out the best header."""

    def score(rows: list[Row]) -> tuple[int, int]:
        return max(((columns.count_known(row), len(row)) for row in rows), default=(0, 0))

    tables = []
    for separator in SEPARATORS:
        lines = io.StringIO(text, newline=None)
        tables.append(list(csv.reader(lines, delimiter=separator, skipinitialspace=True)))
    return max(tables, key=score)


def _read_rows(rows: list[Row], columns: ColumnChoice) -> ClassList:
    header = _find_header(rows, columns)
    id_columns = columns.id_columns(header)
    name_columns = columns.name_columns(header)
    notes = [f"The ids are from the column {_join_cells(header, id_columns)!r}."]
    students = []
    first_row = rows.index(header) + 1
    for number, row in enumerate(rows[first_row:], start=first_row + 1):
        if not "".join(row).strip() or row == header:
            continue
        _check_row(number, row, header)
        cells = pad_row(row, len(header))
        student = Student(_join_cells(cells, id_columns), _join_cells(cells, name_columns))
        if not student.id and student.name:
            raise InputError(
                f"row {number}, {student.name}, has no id. Give it one, or choose others with --id-column."
            )
        is_footer = bool(name_columns) and not student.name and FOOTER.search(student.id)
        if not student.id or is_footer:
            notes.append(
                f"Row {number} was skipped, because it names no student: {tidy_label(' '.join(row))}"
            )
        elif student in students:
            notes.append(f"Row {number} was skipped, because {student} is listed twice.")
        else:
            students.append(student)
    if not students:
        raise InputError("it has no students under its headings.")
    refuse_shared_file_names(students)
    return ClassList(students, notes)


def _find_header(rows: list[Row], columns: ColumnChoice) -> Row:
    header = max(rows, key=columns.count_known, default=[])
    if not columns.id_columns(header):
        wanted = "id or name" if columns.id is None else repr(columns.id)
        raise InputError(
            f"no column is headed {wanted}. Put a line such as id,name above the students, or name the "
            "columns with --id-column and --name-column."
        )
    if columns.name is not None and not columns.name_columns(header):
        raise InputError(f"no column is headed {columns.name!r}. The headings are {', '.join(header)}.")
    return header


def _check_row(number: int, row: Row, header: Row) -> None:
    """Refuse a row whose cells cannot be under their own headings, or that has swallowed the next rows."""
    if "".join(row[len(header) :]).strip():
        raise InputError(f"row {number} has more cells than the header. A name with a comma needs quotes.")
    if any(re.search(f"\n.*[{SEPARATORS}].*\n", cell) for cell in row):
        raise InputError(f'row {number} opens a quote that is never closed. Delete the stray ".')


def _join_cells(row: Row, positions: list[int]) -> str:
    return tidy_label(" ".join(row[position] for position in positions))


def _columns_headed(header: Row, pattern: str) -> list[int]:
    return [position for position, cell in enumerate(header) if re.fullmatch(pattern, _plain_words(cell))]


def _plain_words(heading: str) -> str:
    """Return a heading without case, accents or punctuation, so that "Nr. matricol" is "nr matricol"."""
    return " ".join(re.findall(r"[^\W_]+", normalize_name(heading)))
