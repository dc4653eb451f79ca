"""The error for a model that is used before it is fitted.

It has a file of its own because it needs scikit-learn, which takes most of a second to import.
"""

import sklearn.exceptions

from neurolab_ro.utils.errors import InputError


class NotFittedError(InputError, sklearn.exceptions.NotFittedError):
    """A model was used before `fit`. Code that catches scikit-learn's error of this name catches it too."""
