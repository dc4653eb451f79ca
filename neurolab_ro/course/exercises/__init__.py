"""The two checked exercises of each lesson, by name, such as "04.2".

The questions stand in the lessons. Each function in this folder computes the right answer to one of them,
wherever it can with the library's own parts, and the numbers in it are those of the question.
"""

from neurolab_ro.course.exercises import backpropagation, classics, dynamics, foundations, time_series
from neurolab_ro.course.exercises.exercise_types import CodeExercise, HandExercise

EXERCISES: dict[str, HandExercise | CodeExercise] = {
    **foundations.exercises.by_name,
    **backpropagation.exercises.by_name,
    **time_series.exercises.by_name,
    **classics.exercises.by_name,
    **dynamics.exercises.by_name,
}
