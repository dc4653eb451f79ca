import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

import neurolab_ro as nl
from neurolab_ro import datasets


def test_the_digits_are_whole_shuffled_and_beside_their_own_labels():
    train_images, train_labels, test_images, test_labels = datasets.mnist()
    assert test_images.shape == (1000, 1, 28, 28)
    assert train_images.min() == 0 and train_images.max() == 1
    assert np.bincount(np.append(train_labels, test_labels)).tolist() == [500] * 10
    sorted_labels = np.repeat(np.arange(10), 500)
    assert np.array_equal(train_labels, np.random.default_rng(0).permutation(sorted_labels)[:4000])
    peer = KNeighborsClassifier(1).fit(train_images.reshape(4000, -1), train_labels)
    assert peer.score(test_images.reshape(1000, -1), test_labels) > 0.85


def test_the_two_parts_of_the_text_make_up_the_whole():
    corpus = datasets.shakespeare()
    assert len(corpus.text.splitlines()) == 12000
    assert corpus.decode(corpus.train) + corpus.decode(corpus.test) == corpus.text
    assert len(corpus.test) == round(len(corpus.text) / 10)


def test_windows_stay_inside_their_part_and_reach_its_last_character():
    corpus = datasets.Corpus("abcdefghij", test_fraction=0.3)

    def spell(windows):
        return [[corpus.decode(row) for row in rows] for rows in windows]

    assert spell(corpus.windows(3)) == [["abc", "def"], ["bcd", "efg"]]
    assert spell(corpus.windows(5, stride=1)) == [["abcde", "bcdef"], ["bcdef", "cdefg"]]
    assert spell(corpus.windows(2, "test")) == [["hi"], ["ij"]]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda corpus: corpus.encode("az"), "'z' is not in the alphabet"),
        (lambda corpus: corpus.decode([-1]), "from 0 to 2, not -1"),
        (lambda corpus: corpus.decode([0.5]), "argmax"),
        (lambda corpus: corpus.windows(3), "shorter windows"),
        (lambda corpus: corpus.windows(1, "validation"), "'train', 'test'"),
    ],
)
def test_mistakes_are_explained(mistake, message):
    with pytest.raises(nl.InputError, match=message):
        mistake(datasets.Corpus("abc"))
