"""The stages from which a forecaster is made. Each is a small dataclass that can be replaced or subclassed.

Transforms → Lags → Model → Training ─┬→ Ensemble → Intervals
          └→ DirectNetworks ──────────┘
"""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)  # the names are in __init__.pyi
