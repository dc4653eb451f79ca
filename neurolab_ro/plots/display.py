"""What all figures share: colours, new axes, safe labels, and showing or saving."""

import io
import sys
from colorsys import hsv_to_rgb
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

import matplotlib.pyplot as plt
from matplotlib.animation import Animation
from matplotlib.axes import Axes
from matplotlib.backends import BackendFilter, backend_registry
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from neurolab_ro.io.receipts import reason_to_keep, write_with_receipts

# Okabe and Ito's colours, which people with any common colour blindness can tell apart.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY, YELLOW = COLOURS = (
    "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#F0E442",
)  # fmt: skip
INK, GREY = "#222222", "#8A8A8A"
# Darker and paler colours, for an eighth line or class and those after it.
FURTHER_COLOURS = (
    "#000000", "#5E3C99", "#8C510A", "#A6D854", "#B2182B", "#00E5D4", "#FF2FD0", "#6B6B00", "#0B1F7A",
)  # fmt: skip
GOLDEN_TURN = 0.381966
"""Steps of this share of the colour wheel never repeat, and keep successive hues far apart."""


def distinct_colours(count: int) -> list[str]:
    """So many colours, no two of them the same."""
    named = [*COLOURS, *FURTHER_COLOURS]
    if count <= len(named):
        return named[:count]
    hues = [k * GOLDEN_TURN % 1 for k in range(count)]
    return [to_hex(hsv_to_rgb(hue, s=0.9, v=0.6 if k % 2 else 0.95)) for k, hue in enumerate(hues)]


def panels(rows: int = 1, columns: int = 1, size: tuple[float, float] | None = None, **options: Any) -> Any:
    """A new figure and its axes in the library's style, as from `plt.subplots`. Plots take one as `ax`."""
    size = size or ((7.0, 3.8) if rows == columns == 1 else (max(7.0, 3.7 * columns), 0.5 + 2.9 * rows))
    figure, grid = plt.subplots(rows, columns, figsize=size, layout="constrained", **options)
    for ax in figure.axes:
        ax.set_prop_cycle(color=COLOURS + FURTHER_COLOURS)
        ax.spines[["top", "right"]].set_visible(False)
    _display_once(figure)
    return figure, grid


def canvas(ax: Axes | None, size: tuple[float, float] | None = None) -> tuple[Figure, Axes]:
    """The given axes with their figure, or new ones."""
    if ax is None:
        return panels(size=size)
    if isinstance(ax.figure, Figure):  # It may be a part of one, which a notebook does not display.
        _display_once(ax.figure)
    return cast(Figure, ax.figure), ax


def _display_once(figure: Figure) -> None:
    """Keep a notebook from displaying the figure twice: as a cell's value, and as a figure that is open.

    IPython calls an object's `_repr_mimebundle_` whenever it displays it. Ours adds nothing to the picture,
    and closes the figure. Scripts never call it, so `plt.show()` finds the figure open.
    """
    vars(figure)["_repr_mimebundle_"] = partial(close_if_inline, figure)


def close_if_inline(figure: Figure, **_options: Any) -> None:
    """Close a figure that a notebook would draw as an image. One in a window or a widget stays open."""
    if "inline" in plt.get_backend():
        plt.close(figure)


def literal(text: object) -> str:
    """A user's text as a label: a dollar sign starts no formula, and an underscore hides no legend entry."""
    text = str(text).replace("$", r"\$")
    return f" {text}" if text.startswith("_") else text


def has_screen() -> bool:
    return plt.get_backend().lower() not in backend_registry.list_builtin(BackendFilter.NON_INTERACTIVE)


def show(figure: Figure | Animation, name: str) -> None:
    """Show a figure or an animation. With no screen, save it under figures/ and say where.

    If a file of that name is someone else's or has been edited, it is kept, and a number joins the name.
    """
    if has_screen():
        if isinstance(figure, Animation) and "ipykernel" in sys.modules:
            display = sys.modules["IPython.display"]
            display.display(display.HTML(figure.to_jshtml()))
            plt.close()
        plt.show()
        return
    if isinstance(figure, Animation):
        path = _free_path(name, "gif")
        content = _to_gif(figure)
    else:
        path = _free_path(name, "png")
        content = to_png(figure)
    write_with_receipts({path: content})
    print(f"Saved the figure as {path}")


def to_png(figure: Figure, dpi: int = 100) -> bytes:
    """The figure as a PNG image. The figure is then closed."""
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=dpi)
    plt.close(figure)
    return image.getvalue()


def _to_gif(animation: Animation, dpi: int = 70) -> bytes:
    with TemporaryDirectory() as folder:
        path = Path(folder) / "animation.gif"
        animation.save(path, writer="pillow", dpi=dpi)
        plt.close()
        return path.read_bytes()


def _free_path(name: str, extension: str) -> Path:
    """The first of name, name-2, name-3 and so on under figures/ that can be written with no loss."""
    path = Path("figures", f"{name}.{extension}")
    numbers = count(2)
    while reason_to_keep(path):
        path = Path("figures", f"{name}-{next(numbers)}.{extension}")
    return path
