"""The names by which saved files know the library's parts.

A file holds the name on the left, which never changes and is never taken out. The text on the right says
where that part lives today, as "module:name". A class can therefore move, be renamed or be private, and old
files still open. Nothing that is missing from this table can be loaded, so a file cannot name other code.
"""

from importlib import import_module
from typing import Any

REGISTRY = {
    # Core
    "core.History": "core:History",
    "core.Network": "core:Network",
    "core.Subnetwork": "engine.structure:Subnetwork",
    "core.Branches": "engine.structure:Branches",
    "core.Identity": "core.layer:Identity",
    # Neurons
    "neurons.linear": "neurons:linear",
    "neurons.relu": "neurons:relu",
    "neurons.saturating_linear": "neurons:saturating_linear",
    "neurons.sigmoid": "neurons:sigmoid",
    "neurons.signum": "neurons:signum",
    "neurons.step": "neurons:step",
    "neurons.symmetric_saturating_linear": "neurons:symmetric_saturating_linear",
    "neurons.tanh": "neurons:tanh",
    # Layers
    "layers.Affine": "layers:Affine",
    "layers.BSpline": "layers:BSpline",
    "layers.CMAC": "layers:CMAC",
    "layers.Cascade": "layers:Cascade",
    "layers.Competitive": "layers:Competitive",
    "layers.Context": "layers:Context",
    "layers.DelayLine": "layers:DelayLine",
    "layers.Dense": "layers:Dense",
    "layers.FIR": "layers:FIR",
    "layers.Feedback": "layers:Feedback",
    "layers.Maxnet": "layers:Maxnet",
    "layers.McCullochPitts": "layers:McCullochPitts",
    "layers.Mixture": "layers:Mixture",
    "layers.Pipelined": "layers:Pipelined",
    "layers.Radial": "layers:Radial",
    "layers.Recurrent": "layers:Recurrent",
    "layers.Resonant": "layers:Resonant",
    "layers.Restricted": "layers:Restricted",
    "layers.Softmax": "layers:Softmax",
    "layers.Symmetric": "layers:Symmetric",
    "layers.Vote": "layers:Vote",
    "layers.Scale": "layers:Scale",
    "layers.Select": "layers:Select",
    "layers.Sum": "layers:Sum",
    # Rules
    "rules.Adam": "rules:Adam",
    "rules.AntiHebb": "rules:AntiHebb",
    "rules.AssociativeRewardPenalty": "rules:AssociativeRewardPenalty",
    "rules.AssociativeSearch": "rules:AssociativeSearch",
    "rules.BPTT": "rules:BPTT",
    "rules.Backprop": "rules:Backprop",
    "rules.BayesianRegularisation": "rules:BayesianRegularisation",
    "rules.BoltzmannLearning": "rules:BoltzmannLearning",
    "rules.CellDelta": "rules:CellDelta",
    "rules.Competitive": "rules:Competitive",
    "rules.ContrastiveDivergence": "rules:ContrastiveDivergence",
    "rules.Delta": "rules:Delta",
    "rules.Exponential": "rules:Exponential",
    "rules.Hebb": "rules:Hebb",
    "rules.HebbWithDecay": "rules:HebbWithDecay",
    "rules.HebbianStorage": "rules:HebbianStorage",
    "rules.Instar": "rules:Instar",
    "rules.InverseTime": "rules:InverseTime",
    "rules.Kohonen": "rules:Kohonen",
    "rules.LMS": "rules:LMS",
    "rules.LVQ1": "rules:LVQ1",
    "rules.LVQ21": "rules:LVQ21",
    "rules.LVQ3": "rules:LVQ3",
    "rules.LevenbergMarquardt": "rules:LevenbergMarquardt",
    "rules.Linear": "rules:Linear",
    "rules.LinearRewardPenalty": "rules:LinearRewardPenalty",
    "rules.MadalineI": "rules:MadalineI",
    "rules.MadalineII": "rules:MadalineII",
    "rules.NormalisedLMS": "rules:NormalisedLMS",
    "rules.NormalisedSanger": "rules:NormalisedSanger",
    "rules.Oja": "rules:Oja",
    "rules.Outstar": "rules:Outstar",
    "rules.Perceptron": "rules:Perceptron",
    "rules.Pocket": "rules:Pocket",
    "rules.PseudoInverseStorage": "rules:PseudoInverseStorage",
    "rules.RTRL": "rules:RTRL",
    "rules.RecursivePredictionError": "rules:RecursivePredictionError",
    "rules.Resonance": "rules:Resonance",
    "rules.RewardPenalty": "rules:RewardPenalty",
    "rules.Rprop": "rules:Rprop",
    "rules.Sanger": "rules:Sanger",
    "rules.ScaledConjugateGradient": "rules:ScaledConjugateGradient",
    "rules.SignalHebb": "rules:SignalHebb",
    "rules.TemporalBackprop": "rules:TemporalBackprop",
    "rules.TemporalDifference": "rules:TemporalDifference",
    "rules.WeightPerturbation": "rules:WeightPerturbation",
    # Series
    "series.Decomposition": "series:Decomposition",
    "series.Description": "series:Description",
    "series.OutlierDetector": "series.outliers:OutlierDetector",
    "series.Scaling": "series:Scaling",
    "series.Timeline": "series:Timeline",
    "series.Trend": "series:Trend",
    # Models
    "models.ART1": "models:ART1",
    "models.ActorCritic": "models:ActorCritic",
    "models.Adaline": "models:Adaline",
    "models.AdalineClassifier": "models:AdalineClassifier",
    "models.AdaptiveFilter": "models:AdaptiveFilter",
    "models.AssociativeAutomaton": "models:AssociativeAutomaton",
    "models.BAM": "models:BAM",
    "models.BSB": "models:BSB",
    "models.BSpline": "models:BSpline",
    "models.Boltzmann": "models:Boltzmann",
    "models.CMAC": "models:CMAC",
    "models.Competitive": "models:Competitive",
    "models.ExpertsClassifier": "models:ExpertsClassifier",
    "models.ExpertsRegressor": "models:ExpertsRegressor",
    "models.FuzzyART": "models:FuzzyART",
    "models.GRNN": "models:GRNN",
    "models.Hamming": "models:Hamming",
    "models.HebbianPCA": "models:HebbianPCA",
    "models.Hopfield": "models:Hopfield",
    "models.LVQ": "models:LVQ",
    "models.LearningAutomaton": "models:LearningAutomaton",
    "models.LinearAssociator": "models:LinearAssociator",
    "models.MLPClassifier": "models:MLPClassifier",
    "models.MLPRegressor": "models:MLPRegressor",
    "models.Madaline": "models:Madaline",
    "models.PNN": "models:PNN",
    "models.Perceptron": "models:Perceptron",
    "models.PipelinedPredictor": "models:PipelinedPredictor",
    "models.RBFClassifier": "models:RBFClassifier",
    "models.RBFRegressor": "models:RBFRegressor",
    "models.RBM": "models:RBM",
    "models.SOM": "models:SOM",
    "models.SOMClassifier": "models:SOMClassifier",
    "models.SequenceClassifier": "models:SequenceClassifier",
    "models.SequenceMapper": "models:SequenceMapper",
    # Forecast
    "forecast.Backtest": "forecast:Backtest",
    "forecast.ClassForecaster": "forecast:ClassForecaster",
    "forecast.Columns": "forecast.columns:Columns",
    "forecast.Design": "forecast.member:Design",
    "forecast.Elman": "forecast:Elman",
    "forecast.ErrorScale": "forecast.error_scale:ErrorScale",
    "forecast.Experiment": "forecast.experiment:Experiment",
    "forecast.FIR": "forecast:FIR",
    "forecast.Forecast": "forecast:Forecast",
    "forecast.InputRange": "forecast.input_range:InputRange",
    "forecast.Jordan": "forecast:Jordan",
    "forecast.MeanCorrection": "forecast.mean_correction:MeanCorrection",
    "forecast.Member": "forecast.member:Member",
    "forecast.NARX": "forecast:NARX",
    "forecast.Pipelined": "forecast:Pipelined",
    "forecast.Record": "forecast.record:Record",
    "forecast.Rules": "forecast:Rules",
    "forecast.Screening": "forecast.outlier_screening:OutlierScreening",
    "forecast.SplitForecaster": "forecast:SplitForecaster",
    "forecast.Spread": "forecast.intervals:IntervalModel",
    "forecast.StateSpace": "forecast:StateSpace",
    "forecast.StockStudy": "forecast:StockStudy",
    "forecast.Support": "forecast.value_types:ValueTypes",
    "forecast.TDNN": "forecast:TDNN",
    "forecast.Treatment": "forecast.target_transform:TargetTransform",
    "forecast.Verdict": "forecast:Verdict",
    "forecast.WindowForecaster": "forecast:WindowForecaster",
    # The model of the command `classify`
    "classify.CategoryEncoding": "cli.classification.encoding:CategoryEncoding",
    "classify.NumberEncoding": "cli.classification.encoding:NumberEncoding",
    "classify.TableClassifier": "cli.classification.classifier:TableClassifier",
    # Control
    "control.AdaptiveInverse": "control:AdaptiveInverse",
    "control.Approximator": "control:Approximator",
    "control.CascadedTanks": "control:CascadedTanks",
    "control.DirectInverse": "control:DirectInverse",
    "control.FeedbackLinearisation": "control:FeedbackLinearisation",
    "control.Feedforward": "control:Feedforward",
    "control.Hierarchical": "control:Hierarchical",
    "control.InternalModel": "control:InternalModel",
    "control.Inverse": "control:Inverse",
    "control.LinearPlant": "control:LinearPlant",
    "control.Linearised": "control:Linearised",
    "control.MinimumVariance": "control:MinimumVariance",
    "control.Observer": "control:Observer",
    "control.PID": "control:PID",
    "control.Plant": "control:Plant",
    "control.PlantModel": "control:PlantModel",
    "control.PolePlacement": "control:PolePlacement",
    "control.Predictive": "control:Predictive",
    "control.Run": "control:Run",
    "control.Spring": "control:Spring",
    "control.StirredTank": "control:StirredTank",
    "control.Validation": "control:Validation",
}


def _folder_and_name(location: str) -> tuple[str, str]:
    """Reduce a location to what tells one part from another: its top folder and its own name."""
    module, name = location.split(":")
    return module.split(".")[0], name


_STABLE_NAMES = {_folder_and_name(location): stable_name for stable_name, location in REGISTRY.items()}


def find_part(stable_name: str) -> Any:
    """Return the class or the neuron that files know by this name, or None if there is none."""
    if stable_name not in REGISTRY:
        return None
    module, name = REGISTRY[stable_name].split(":")
    return getattr(import_module(f"neurolab_ro.{module}"), name)


def find_stable_name(module: str, name: str) -> str | None:
    """Return the name in files of what one of the library's modules defines, or None if it has none."""
    folder = module.split(".")[1]
    return _STABLE_NAMES.get((folder, name))
