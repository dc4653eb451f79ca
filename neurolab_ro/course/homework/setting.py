"""Draw each student's variant, and make the files of a homework."""

import hmac
import inspect
from pathlib import Path
from secrets import token_hex

import nbformat
from markupsafe import Markup

from neurolab_ro.course.homework.authoring import Homework
from neurolab_ro.course.homework.class_list import refuse_shared_file_names
from neurolab_ro.course.homework.folder import HomeworkFolder, Question, Record, Student, Variant
from neurolab_ro.course.homework.handouts import handout
from neurolab_ro.course.homework.loading import verified_homework
from neurolab_ro.course.homework.pages import markdown_to_html, render_page
from neurolab_ro.course.homework.tasks import CodeTask, HandTask
from neurolab_ro.tracing.tables import Trace
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.progress import Progress


def draw_record(source: Path, students: list[Student], earlier: Record | None, replace: bool) -> Record:
    """Return the variants of a homework file for these students.

    If the homework was set `earlier`, its secret is kept. So are its students and their questions, unless
    they may be replaced.
    """
    secret = token_hex() if earlier is None else earlier.secret
    handed_out = [] if earlier is None or replace else earlier.variants
    students_by_id = {variant.student.id: variant.student for variant in handed_out}
    students_by_id.update({student.id: student for student in students})
    refuse_shared_file_names(students_by_id.values())

    with (
        verified_homework(source) as homework,
        Progress("Setting", len(students_by_id), "student") as progress,
    ):
        everyone = progress.over(students_by_id.values())
        variants = [_draw_variant(homework, student, secret) for student in everyone]
    _refuse_hidden_numbers(variants)
    for old, new in zip(handed_out, variants, strict=False):
        _refuse_changed_questions(old, new)
    return Record(homework.title, secret, variants)


def files_of(record: Record, folder: HomeworkFolder) -> dict[Path, bytes]:
    """Return the key, the sheets and the notebooks, by their paths."""
    texts = {
        folder.key: render_page("key", title=record.title, variants=record.variants),
        folder.sheets: render_page("sheets", title=record.title, variants=record.variants),
    }
    for variant in record.variants:
        notebook, sheet = folder.handouts_of(variant.student)
        texts[notebook] = nbformat.writes(handout(record.title, variant))
        texts[sheet] = render_page("sheets", title=record.title, variants=[variant])
    return {path: text.encode() for path, text in texts.items()}


def _draw_variant(homework: Homework, student: Student, secret: str) -> Variant:
    questions = []
    for number, task in enumerate(homework.tasks, start=1):
        try:
            if isinstance(task, HandTask):
                question = _question_by_hand(number, task, _seed(secret, student, number))
            else:
                question = _question_in_code(number, task)
            markdown_to_html(question.text)  # A faulty formula is reported here, with its task.
        except InputError as error:
            raise InputError(f"Task {number} cannot be set. {error}") from None
        questions.append(question)
    return Variant(student, questions)


def _seed(secret: str, student: Student, number: int) -> int:
    """Return the seed of one student's task, which nobody can compute without the secret."""
    return int.from_bytes(hmac.digest(secret.encode(), f"{number} {student.id}".encode(), "sha256"))


def _question_by_hand(number: int, task: HandTask, seed: int) -> Question:
    problem = task.draw_problem(seed)
    if task.draw_problem(seed).answers != problem.answers:
        raise InputError("Its numbers cannot be drawn again. Take them all from draw, or from draw.rng.")
    answers = {label: float(value) for label, value in problem.answers.items()}
    if isinstance(problem.working, Trace):
        working = problem.working._repr_html_()
    else:
        working = str(markdown_to_html(problem.working))
    return Question(number, task.points, problem.question, f"answer_{number}", answers, working=working)


def _question_in_code(number: int, task: CodeTask) -> Question:
    source = Markup("<pre>{}</pre>").format(inspect.getsource(task.exercise.reference))
    return Question(
        number, task.points, task.question, task.name, arguments=task.arguments, working=str(source)
    )


def _refuse_hidden_numbers(variants: list[Variant]) -> None:
    """Refuse a task whose answers differ from student to student, while its question does not."""
    for questions in zip(*(variant.questions for variant in variants), strict=True):
        first = questions[0]
        has_one_text = all(question.text == first.text for question in questions)
        if has_one_text and any(question.answers != first.answers for question in questions):
            raise InputError(
                f"Task {first.number} asks every student the same, but its answers differ. Put the drawn "
                'numbers into the question, as in f"The weight is {w:g}."'
            )


def _refuse_changed_questions(old: Variant, new: Variant) -> None:
    """Refuse to mark a student on other questions than they were given. Answers and points may be mended."""
    old_questions = [(question.text, question.stub) for question in old.questions]
    new_questions = [(question.text, question.stub) for question in new.questions]
    if old_questions != new_questions:
        raise InputError(
            f"The questions for {old.student} differ from those that were set in this folder before. Name "
            "another folder with --out or, if you will hand the new ones out, pass --replace."
        )
