"""Homework that gives each student their own numbers, and that nbgrader marks.

writing    authoring, tasks, laws, loading
setting    class_list, folder, handouts, pages, setting
solving    answer_form
marking    submissions, marked_notebooks, execution, hidden_tests, nbgrader_course, feedback, marking
"""
