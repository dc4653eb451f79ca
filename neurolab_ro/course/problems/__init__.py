"""Random problems to work by hand, by topic and by week of the syllabus."""

from neurolab_ro.course.problems.problem import Problem
from neurolab_ro.course.problems.syllabus import DEFAULT_TOPICS, TOPICS, WEEKS

__all__ = ["DEFAULT_TOPICS", "TOPICS", "WEEKS", "Problem"]
