"""Show a figure on the screen, or save it where there is none."""

import io
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib.pyplot as plt
from matplotlib.animation import Animation
from matplotlib.backends import BackendFilter, backend_registry
from matplotlib.figure import Figure

from neurolab_ro.io.receipts import reason_to_keep, write_with_receipts
from neurolab_ro.utils.notebooks import in_notebook

PNG_DPI = 100
GIF_DPI = 70
"""These are dots per inch. An animation holds many pictures, so each is smaller."""


def has_screen() -> bool:
    """Return whether matplotlib can show figures, in a window or in a notebook."""
    file_backends = backend_registry.list_builtin(BackendFilter.NON_INTERACTIVE)
    return plt.get_backend().lower() not in file_backends


def show(figure: Figure | Animation, name: str) -> None:
    """Show a figure or an animation. With no screen, save it under figures/ as `name`, and say where.

    If a file of that name is someone else's or has been edited, it is kept, and a number joins the name.
    """
    if has_screen():
        _show_on_screen(figure)
        return
    if isinstance(figure, Animation):
        path = _free_path(name, "gif")
        content = _to_gif(figure)
    else:
        path = _free_path(name, "png")
        content = to_png(figure)
    write_with_receipts({path: content})
    print(f"Saved the figure as {path}")


def _show_on_screen(figure: Figure | Animation) -> None:
    """Show the open figures. In a notebook, an animation is shown in a player."""
    if isinstance(figure, Animation) and in_notebook():
        ipython_display = sys.modules["IPython.display"]
        player = ipython_display.HTML(figure.to_jshtml())
        ipython_display.display(player)
        plt.close()  # Otherwise a still picture would appear beside the player.
    plt.show()


def to_png(figure: Figure, dpi: int = PNG_DPI) -> bytes:
    """Return the figure as a PNG image with `dpi` dots per inch, and close it."""
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=dpi)
    plt.close(figure)
    return image.getvalue()


def _to_gif(animation: Animation) -> bytes:
    """Return the animation as a GIF image. matplotlib can write one only to a file."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "animation.gif"
        animation.save(path, writer="pillow", dpi=GIF_DPI)
        plt.close()
        return path.read_bytes()


def _free_path(name: str, extension: str) -> Path:
    """Return the first of name, name-2, name-3 and so on under figures/ that can be written with no loss."""
    path = Path("figures", f"{name}.{extension}")
    number = 1
    while reason_to_keep(path):
        number += 1
        path = Path("figures", f"{name}-{number}.{extension}")
    return path
