"""This is a font of capitals and digits, seven pixels high and five wide, with noisy copies of it."""

from string import ascii_uppercase

import numpy as np

from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Indices, Seed
from neurolab_ro.utils.validation import check_integer, check_number, check_random_state

_SHEET = """
A      B      C      D      E      F      G      H      I      J      K      L      M
.###.  ####.  .####  ###..  #####  #####  .####  #...#  #####  ..###  #...#  #....  #...#
#...#  #...#  #....  #..#.  #....  #....  #....  #...#  ..#..  ....#  #..#.  #....  ##.##
#...#  #...#  #....  #...#  #....  #....  #....  #...#  ..#..  ....#  #.#..  #....  #####
#####  ####.  #....  #...#  ####.  ###..  #..##  #####  ..#..  ....#  ###..  #....  #.#.#
#...#  #...#  #....  #...#  #....  #....  #...#  #...#  ..#..  #...#  #..#.  #....  #...#
#...#  #...#  #....  #..#.  #....  #....  #...#  #...#  ..#..  #...#  #...#  #....  #...#
#...#  ####.  .####  ###..  #####  #....  .###.  #...#  #####  .###.  #...#  #####  #...#

N      O      P      Q      R      S      T      U      V      W      X      Y      Z
#...#  .###.  ####.  .###.  ####.  .####  #####  #...#  #...#  #...#  #...#  #...#  #####
##..#  #...#  #...#  #...#  #...#  #....  #.#.#  #...#  #...#  #...#  .#.#.  #...#  ....#
##..#  #...#  #...#  #...#  #...#  #....  ..#..  #...#  #...#  #...#  .#.#.  .#.#.  ...#.
#.#.#  #...#  #...#  #...#  ####.  .###.  ..#..  #...#  .#.#.  #.#.#  ..#..  ..#..  ..#..
#..##  #...#  ####.  #.#.#  #.#..  ....#  ..#..  #...#  .#.#.  #.#.#  .#.#.  ..#..  .#...
#..##  #...#  #....  .###.  #..#.  ....#  ..#..  #..##  ..#..  #####  .#.#.  ..#..  #....
#...#  .###.  #....  ...##  #...#  ####.  ..#..  .##.#  ..#..  .#.#.  #...#  ..#..  #####

0      1      2      3      4      5      6      7      8      9
..#..  ..#..  .###.  ####.  #....  #####  ..##.  #####  .###.  .###.
.#.#.  .##..  #...#  ....#  #..#.  #....  .#...  ....#  #...#  #...#
#...#  #.#..  ....#  ....#  #..#.  ####.  #....  ...#.  .#.#.  #...#
#.#.#  ..#..  ..##.  ..##.  #####  ....#  ####.  ..#..  .###.  .####
#...#  ..#..  .#...  ....#  ...#.  ....#  #...#  ..#..  #...#  ....#
.#.#.  ..#..  #....  ....#  ...#.  #...#  #...#  .#...  #...#  ...#.
..#..  .###.  #####  ####.  ...#.  .###.  .###.  .#...  .###.  .##..
"""


def _parse_font(sheet: str) -> dict[str, list[bool]]:
    """Return the pixels of each character on the sheet, row after row, with True for ink."""
    font = {}
    for strip in sheet.split("\n\n"):
        names, *pixel_rows = [line.split() for line in strip.strip().splitlines()]
        for position, name in enumerate(names):
            pixels = "".join(row[position] for row in pixel_rows)
            font[name] = [pixel == "#" for pixel in pixels]
    return font


_FONT = _parse_font(_SHEET)


def characters(
    text: str = ascii_uppercase,
    copies: int = 1,
    *,
    flip: float = 0.0,
    noise: float = 0.0,
    random_state: Seed = 0,
) -> tuple[Array, Indices]:
    """Return a picture of each character of `text`, repeated `copies` times, and their class labels.

    A picture is a row of 35 pixels, 1 for ink and 0 for paper; `reshape(7, 5)` shows it. Each pixel is
    inverted with the probability `flip`, and then gets Gaussian noise of the standard deviation `noise`.
    `random_state` seeds both. A character's label is the position at which it first occurs in `text`.

    >>> x, labels = characters("LT", copies=2)
    >>> x.shape, labels.tolist()
    ((4, 35), [0, 1, 0, 1])
    >>> x[0].reshape(7, 5)[-2:]
    array([[1., 0., 0., 0., 0.],
           [1., 1., 1., 1., 1.]])
    """
    if not isinstance(text, str) or not text or not set(text) <= _FONT.keys():
        raise InputError(f"text must be made of the capitals A to Z and the digits 0 to 9, not {text!r}.")
    copies = check_integer("copies", copies)
    flip = check_number("flip", flip, "[0, 1]")
    noise = check_number("noise", noise, "[0, inf)")
    rng = check_random_state(random_state)

    is_ink = np.tile([_FONT[character] for character in text], (copies, 1))
    is_flipped = rng.random(is_ink.shape) < flip
    pixels = np.where(is_flipped, ~is_ink, is_ink).astype(float)
    x = pixels + noise * rng.standard_normal(pixels.shape)
    labels = np.tile([text.index(character) for character in text], copies)
    return x, labels
