"""All the stages of one forecaster, and the replacing of some of them by the user's."""

from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from neurolab_ro.forecast.stages.direct import DirectNetworks
from neurolab_ro.forecast.stages.ensemble import Ensemble
from neurolab_ro.forecast.stages.intervals import Intervals
from neurolab_ro.forecast.stages.lags import Lags
from neurolab_ro.forecast.stages.model import Model, SearchedModel
from neurolab_ro.forecast.stages.stage import Stage
from neurolab_ro.forecast.stages.training import Training
from neurolab_ro.forecast.stages.transforms import Transforms
from neurolab_ro.utils.errors import InputError, PartError

STAGE_CLASSES: dict[str, type] = {
    "transforms": Transforms,
    "features": Lags,
    "model": Model,
    "training": Training,
    "ensemble": Ensemble,
    "intervals": Intervals,
}
"""Each of these settings of a forecaster takes an object of this class, or of a subclass."""


@dataclass(frozen=True, repr=False)
class Stages:
    """The stages of a forecaster, in the order in which they act. The defaults are those of `NARX()`."""

    transforms: Transforms = field(default_factory=Transforms)
    features: Lags = field(default_factory=Lags)
    model: Model = field(default_factory=SearchedModel)
    training: Training = field(default_factory=Training)
    direct: DirectNetworks | None = None
    ensemble: Ensemble = field(default_factory=Ensemble)
    intervals: Intervals = field(default_factory=Intervals)

    def with_users_stages(self, forecaster: Any, untouched: "Stages") -> Self:
        """Return these stages, with each that the forecaster was given in the place of the preset's own.

        `untouched` holds the preset's stages under its default settings. If one of these differs from that,
        the user has changed it by a setting, which a whole new stage would silently undo.
        """
        changes: dict[str, Any] = {}
        for name, stage_class in STAGE_CLASSES.items():
            stage = getattr(forecaster, name)
            if stage is None:
                continue
            if name == "model" and not isinstance(stage, Stage):
                stage = Model(hidden=stage)
            if not isinstance(stage, stage_class):
                raise PartError(
                    f"{name} must be a stage such as stages.{stage_class.__name__}(), not {stage!r}."
                )
            if getattr(self, name) != getattr(untouched, name):
                raise InputError(
                    f"{name}= replaces a whole stage, but other settings have made that stage "
                    f"{getattr(self, name)!r}. Give those settings to your stage instead."
                )
            changes[name] = stage
        return replace(self, **changes)

    @property
    def leave_the_networks_open(self) -> bool:
        """Return whether the user has left it to the library what the networks are, and how they learn."""
        default = Stages()
        has_open_lags = self.features.y_lags is None and self.features.trend is None
        has_default_networks = self.model == default.model and self.training.rule is None
        return has_open_lags and has_default_networks and self.ensemble.members > 1

    def __repr__(self) -> str:
        return "\n".join(f"{stage.name}: {getattr(self, stage.name)!r}" for stage in fields(self))
