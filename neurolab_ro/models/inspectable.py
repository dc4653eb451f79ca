"""The base of the models whose hidden units can be looked at."""

from typing import TYPE_CHECKING, Any

from neurolab_ro.models.base import Estimator
from neurolab_ro.models.rescaling import ColumnStatistics
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.types import Array

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Inspectable(Estimator):
    """A model that scales its inputs to [−1, 1], and can show what its first layer makes of them."""

    def _scaling_from(self, statistics: ColumnStatistics) -> Scaling:
        return statistics.min_max()

    def responses(self, X: Any) -> Array:
        """Return the hidden units' outputs, with a row for each sample and a column for each unit."""
        x = self._network_inputs(X)
        hidden_layer = self.network_.before(1)
        return hidden_layer(x)

    def plot(self, X: Any, y: Any = None) -> "Figure":
        """Draw the model's answers around these samples, beside the hidden units that give them."""
        from neurolab_ro.plots.hidden_units import workings

        self._fitted_network()  # This raises nl.NotFittedError if there is nothing to draw yet.
        return workings(self, X, y)
