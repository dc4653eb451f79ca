"""Let a slider set the learning rate of any rule."""

from dataclasses import replace
from typing import Any

RATES = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3]
"""The slider stops at these rates. Each is about three times the one before it."""


def with_rate(rule: Any, rate: float) -> Any:
    """Return a rule with this rate. `rule` may be a rule or its class, and need not have a rate."""
    settings = {"rate": rate} if "rate" in rule.__dataclass_fields__ else {}
    if isinstance(rule, type):
        return rule(**settings)
    if settings:
        return replace(rule, **settings)
    return rule
