"""A font of capitals and digits, seven pixels high and five wide, and noisy copies of it."""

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

_FONT = {
    name: [pixel == "#" for pixel in "".join(rows)]
    for strip in _SHEET.split("\n\n")
    for name, *rows in zip(*map(str.split, strip.strip().splitlines()), strict=True)
}


def characters(
    text: str = ascii_uppercase,
    copies: int = 1,
    *,
    flip: float = 0.0,
    noise: float = 0.0,
    random_state: Seed = 0,
) -> tuple[Array, Indices]:
    """Pictures of the characters of `text`, repeated `copies` times, and the place of each in `text`.

    A picture is a row of 35 pixels, 1 for ink and 0 for paper; `reshape(7, 5)` shows it. Each pixel is
    inverted with the probability `flip`, and then gets Gaussian noise of the standard deviation `noise`.
    A character that `text` holds twice has its first place both times, so the places are class labels.

    >>> x, labels = characters("LT", copies=2)
    >>> x.shape, labels.tolist()
    ((4, 35), [0, 1, 0, 1])
    >>> x[0].reshape(7, 5)[-2:]
    array([[1., 0., 0., 0., 0.],
           [1., 1., 1., 1., 1.]])
    """
    if not isinstance(text, str) or not text or not set(text) <= _FONT.keys():
        raise InputError(f"text must be made of the capitals A to Z and the digits 0 to 9, not {text!r}.")
    copies, rng = check_integer("copies", copies), check_random_state(random_state)
    ink = np.tile([_FONT[name] for name in text], (copies, 1))
    ink ^= rng.random(ink.shape) < check_number("flip", flip, "[0, 1]")
    x = ink + check_number("noise", noise, "[0, inf)") * rng.standard_normal(ink.shape)
    return x, np.tile([text.index(name) for name in text], copies)
