"""The name of each topic, and the topics of each week of the syllabus."""

from collections.abc import Callable

from neurolab_ro.course.exercises.easy_numbers import EasyNumbers
from neurolab_ro.course.problems.problem import Problem
from neurolab_ro.course.problems.traced import TRACED_TOPICS

TOPICS: dict[str, Callable[[EasyNumbers], Problem]] = {**TRACED_TOPICS}
DEFAULT_TOPICS = tuple(TRACED_TOPICS)
WEEKS: dict[int, tuple[str, ...]] = {
    4: ("perceptron", "lms"),
    6: ("backprop",),
    10: ("hebb", "oja", "competitive"),
}
