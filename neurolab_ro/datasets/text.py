"""This module turns a text into the examples from which a network learns to predict the next character."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Indices
from neurolab_ro.utils.validation import check_array, check_choice, check_integer, check_number

SHAKESPEARE_PATH = Path(__file__).with_name("files") / "shakespeare.txt"
TEST_FRACTION = 0.1
"""By default, this share of a text is held out. It is the end, so that no window lies in both parts."""


class Windows(NamedTuple):
    """Pieces of a text as tokens, one piece a row. `targets[i, t]` is the token after `inputs[i, t]`."""

    inputs: Indices
    targets: Indices


class Corpus:
    """A text for a character model. A token is the position of a character in the sorted `alphabet`.

    `train` holds the tokens of the first part of the text, and `test` those of its last `test_fraction`.

    >>> corpus = Corpus("abracadabra")
    >>> corpus.alphabet, corpus.encode("bad").tolist()
    ('abcdr', [1, 0, 3])
    >>> inputs, targets = corpus.windows(4)
    >>> corpus.decode(inputs[0]), corpus.decode(targets[0])
    ('abra', 'brac')
    """

    def __init__(self, text: str, test_fraction: float = TEST_FRACTION) -> None:
        if not isinstance(text, str) or not text:
            raise InputError("A corpus needs a string of at least one character. Pass the text itself.")
        test_fraction = check_number("test_fraction", test_fraction, "[0, 1)")
        self.text = text
        self.alphabet = "".join(sorted(set(text)))
        self._token_of = {character: token for token, character in enumerate(self.alphabet)}

        tokens = self.encode(text)
        test_start = len(tokens) - round(test_fraction * len(tokens))
        self.train = tokens[:test_start]
        self.test = tokens[test_start:]

    def encode(self, text: str) -> Indices:
        """Return the token of each character of `text`."""
        unknown = set(text).difference(self.alphabet)
        if unknown:
            raise InputError(f"{min(unknown)!r} is not in the alphabet {self.alphabet!r}. Leave it out.")
        return np.array([self._token_of[character] for character in text], dtype=np.intp)

    def decode(self, tokens: ArrayLike) -> str:
        """Return the text that these tokens stand for."""
        numbers = check_array("tokens", tokens).ravel()
        is_token = np.isin(numbers, np.arange(len(self.alphabet)))
        if not is_token.all():
            raise InputError(
                f"A token is a whole number from 0 to {len(self.alphabet) - 1}, not "
                f"{numbers[~is_token][0]:g}. To decode a network's outputs, take their argmax first."
            )
        return "".join(self.alphabet[token] for token in numbers.astype(int))

    def windows(self, length: int, part: str = "train", stride: int | None = None) -> Windows:
        """Cut the "train" or the "test" part into windows of `length` tokens, each with its next tokens.

        A window starts every `stride` characters. By default that is `length`, so the windows do not overlap.
        """
        check_choice("part", part, ["train", "test"])
        length = check_integer("length", length)
        stride = length if stride is None else check_integer("stride", stride)
        tokens = self.train if part == "train" else self.test
        if length >= len(tokens):
            raise InputError(
                f"The {part} part has {len(tokens):,} characters, and a window of {length:,} needs one more "
                "than its length. Choose shorter windows."
            )
        starts = np.arange(0, len(tokens) - length, stride)
        positions = starts[:, None] + np.arange(length)
        return Windows(inputs=tokens[positions], targets=tokens[positions + 1])

    def __repr__(self) -> str:
        return f"<Corpus of {len(self.text):,} characters, with an alphabet of {len(self.alphabet)}>"


def shakespeare(test_fraction: float = TEST_FRACTION) -> Corpus:
    """Return 12,000 lines from Shakespeare's plays, of which the last `test_fraction` is held out.

    The text is in the public domain. It is the start of the selection that is known as "tiny Shakespeare".

    >>> corpus = shakespeare()
    >>> corpus.decode(corpus.train[:14])
    'First Citizen:'
    """
    return Corpus(SHAKESPEARE_PATH.read_text(encoding="utf-8"), test_fraction)
