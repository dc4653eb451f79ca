"""Neurons, layers and rules as the playground offers them: each with the Python that stands for it."""

from dataclasses import MISSING, dataclass, field, fields, is_dataclass, replace
from typing import Any, NamedTuple

from neurolab_ro.core.layer import Layer
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.core.rule import Rule
from neurolab_ro.utils.errors import PartError


class Part(NamedTuple):
    """A neuron, a layer or a rule, or the class of one, and the expression that gives it in a script."""

    value: Any
    code: str

    def has_setting(self, name: str) -> bool:
        """Tell whether the part takes a setting of this name."""
        return is_dataclass(self.value) and any(setting.name == name for setting in fields(self.value))

    def with_settings(self, **offered: Any) -> "Part":
        """Return the part with those of the settings that it takes. A setting may itself be a `Part`."""
        values = {}
        arguments = []
        for name, setting in offered.items():
            if self.has_setting(name):
                part = setting if isinstance(setting, Part) else Part(setting, repr(setting))
                values[name] = part.value
                arguments.append(f"{name}={part.code}")
        if isinstance(self.value, type):
            self._check_nothing_is_missing(values)
            return Part(self.value(**values), f"{self.code}({', '.join(arguments)})")
        if not values:
            return self
        return Part(replace(self.value, **values), f"replace({self.code}, {', '.join(arguments)})")

    def _check_nothing_is_missing(self, given: dict[str, Any]) -> None:
        for setting in fields(self.value) if is_dataclass(self.value) else ():
            has_default = setting.default is not MISSING or setting.default_factory is not MISSING
            if not has_default and setting.name not in given:
                raise PartError(
                    f"The page has no control for the setting {setting.name} of {self.value.__name__}. Give "
                    f"it a default, as in {setting.name}=0.1. The slider sets only a setting called rate."
                )


def is_a(kind: type, value: Any) -> bool:
    """Tell whether the value is an instance or a subclass of `kind`."""
    return isinstance(value, kind) or (isinstance(value, type) and issubclass(value, kind))


@dataclass(frozen=True)
class OwnParts:
    """The student's own parts, by the names under which a menu shows them."""

    by_name: dict[str, Part] = field(default_factory=dict)
    preamble: tuple[str, ...] = ()
    """A script needs these lines before it can use the parts."""

    def neurons(self) -> dict[str, Part]:
        """Return the student's neurons."""
        return self._of_kind(Neuron)

    def layers(self) -> dict[str, Part]:
        """Return the student's layers."""
        return self._of_kind(Layer)

    def rules(self, supervised: bool) -> dict[str, Part]:
        """Return the student's rules that learn with a teacher, or those that learn without one."""
        all_rules = self._of_kind(Rule)
        return {name: part for name, part in all_rules.items() if part.value.supervised == supervised}

    def _of_kind(self, kind: type) -> dict[str, Part]:
        return {name: part for name, part in self.by_name.items() if is_a(kind, part.value)}
