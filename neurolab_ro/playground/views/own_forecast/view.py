"""The view "forecast": it takes an upload, keeps the latest forecast that worked, and offers its files."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from bokeh.models import LayoutDOM, UIElement

from neurolab_ro.playground.drawing import box, plain_text, side_by_side
from neurolab_ro.playground.page.transfers import MAX_UPLOAD_MEGABYTES, Download, upload_control
from neurolab_ro.playground.parts import OwnParts
from neurolab_ro.playground.settings import Setting
from neurolab_ro.playground.view import Action, Frame, View
from neurolab_ro.playground.views.own_forecast.fan import Fan
from neurolab_ro.playground.views.own_forecast.menus import MENUS, all_settings, names_a_menu, reword
from neurolab_ro.playground.views.own_forecast.sources import Example, Upload

if TYPE_CHECKING:
    from neurolab_ro.playground.views.own_forecast.outcome import Outcome

FAN_SHARE = 2.4
"""The plot is this many times as wide as the text beside it."""
KEPT_OUTCOMES = 8
"""So many of the latest forecasts are kept, so that going back to one in a menu needs no new fit."""


class ForecastView(View):
    """Shows the forecast of one column of a file, and the verdict on the model that made it."""

    help_text = (
        f"Choose a file of your own, of up to {MAX_UPLOAD_MEGABYTES} MB: CSV or other text, a workbook, or "
        "MATLAB's .mat. A NARX network learns the chosen column from its past, and forecasts it. Nine in ten "
        "of the coming values should fall within the band. The verdict compares the network with simple "
        "methods, on the last rows, which it had not seen. You need the other menus only if a message asks."
    )
    can_run = False

    def __init__(self, own_parts: OwnParts, perform: Callable[[Action], None]) -> None:
        self.source: Example | Upload = Example()
        """The menus describe this file."""
        self.outcome: Outcome | None = None
        """This is the latest forecast that worked. It stays on the page if the next one fails."""
        self._outcomes: dict[tuple[object, ...], Outcome] = {}
        self.report_download = Download("Save report.html", "report.html")
        self.csv_download = Download("Save forecast.csv", "forecast.csv")
        super().__init__(own_parts, perform)

    def settings(self) -> list[Setting]:
        return all_settings(self.source.labels, self.source.numbers)

    def unused_settings(self) -> set[str]:
        return set(MENUS) - {"steps"} if isinstance(self.source, Example) else set()

    def buttons(self) -> list[LayoutDOM]:
        return [upload_control(self, self.receive), self.report_download.button, self.csv_download.button]

    def build(self) -> UIElement:
        self.fan = Fan(FAN_SHARE)
        self.verdict = plain_text("verdict", overflow_wrap="anywhere", max_height="24vw", overflow="auto")
        self.description = plain_text(
            "description", overflow_wrap="anywhere", max_height="9vw", overflow="auto"
        )
        heading = plain_text("heading", "Verdict", font_weight="bold")
        return side_by_side(
            self.fan.date_box, self.fan.number_box, box(heading, self.verdict, self.description)
        )

    def restart(self) -> None:
        """Call `reset`. The view is ready even if that fails, for it must still take the next file."""
        self.is_ready = True
        self.reset()

    def reset(self) -> None:
        """Forecast the chosen column. The report takes longer, so it follows in the next frame."""
        self.progress = "Reading the file and fitting networks…"
        from neurolab_ro.playground.views.own_forecast.outcome import Outcome

        if isinstance(self.source, Upload):
            self.source.list_columns(self.values["decimal"])
            self.adopt(self.own_parts)
        key = (self.source, *self.texts.values())
        if key not in self._outcomes:
            table = self.source.read(self.values)
            self.progress = f"Fitting networks to {len(table):,} rows…"
            self._outcomes[key] = Outcome(table, self.source.name, self.values["steps"])
        self.outcome = self._outcomes[key]
        self._outcomes = dict(list(self._outcomes.items())[-KEPT_OUTCOMES:])
        self.running = self.outcome.report is None

    def step(self) -> None:
        self.running = False
        if self.outcome is not None:
            self.progress = "Drawing the report…"
            self.outcome.draw_report()

    def receive(self, name: str, content: bytes) -> None:
        """Forecast a new file. If that fails and no menu can help, go back to the earlier file."""
        self.progress = "Reading the file…"
        upload = Upload(name, content)
        earlier_source = self.source
        earlier_texts = dict(self.texts)
        self._switch_to(upload, {"steps": self.texts["steps"]})
        try:
            self.reset()
        except Exception as error:
            if not names_a_menu(str(error)):
                self._switch_to(earlier_source, earlier_texts)
            raise

    def _switch_to(self, source: Example | Upload, texts: dict[str, str]) -> None:
        """Let the menus describe this source. Those that `texts` leaves out go back to their defaults."""
        self.source = source
        self.adopt(self.own_parts)
        for name, setting in self.declared.items():
            self.assign(name, texts.get(name, setting.default))

    def frame(self) -> Frame:
        if self.outcome is None:
            return {}
        if not self.running:
            self.step()  # An error stops the run, and may have come before the report was drawn.
        return (
            self.fan.frame(self.outcome.forecast)
            | {self.verdict: {"text": self.outcome.verdict()}}
            | {self.description: {"text": reword(self.outcome.description)}}
            | self.report_download.frame(self.outcome.report)
            | self.csv_download.frame(self.outcome.csv)
        )

    def status(self) -> str:
        if self.outcome is None:
            return ""
        count = len(self.outcome.forecast)
        steps = "1 step" if count == 1 else f"{count} steps"
        return f"Forecast of {self.outcome.title}, {steps} ahead"
