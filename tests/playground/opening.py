"""Open a view with no browser, so that a test can call its methods and read its frames."""

from neurolab_ro.playground.parts_file import PartsSource
from neurolab_ro.playground.views import view_class


def open_view(name, rule=None, source=None, **settings):
    source = source or PartsSource(rule)
    view = view_class(name)(source.read().parts, perform=lambda action: action())
    view.build()
    for setting, text in settings.items():
        view.assign(setting, str(text))
    view.restart()
    return view
