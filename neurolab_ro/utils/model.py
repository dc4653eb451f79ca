"""The conventions that every model follows, which are scikit-learn's.

A constructor only stores its settings. What the model learns is kept under names that end in `_`.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Any, NoReturn, Self, TypeVar

from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.saving import Saveable

ModelClass = TypeVar("ModelClass", bound=type)


class HasSettings:
    """Gives `get_params` and `set_params`, and so `sklearn.clone`, without importing scikit-learn.

    The settings are the constructor's arguments. Each must be stored unchanged under its own name.
    """

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the settings by name. With `deep`, those of a part are included, as `rule__rate`."""
        settings = {}
        for name in inspect.signature(type(self)).parameters:
            value = getattr(self, name)
            settings[name] = value
            if deep and hasattr(value, "get_params") and not isinstance(value, type):
                for inner_name, inner_value in value.get_params().items():
                    settings[f"{name}__{inner_name}"] = inner_value
        return settings

    def set_params(self, **changes: Any) -> Self:
        """Change the named settings, and return the model. `rule__rate` names a setting of its rule."""
        known = self.get_params(deep=False)
        changes_to_parts: dict[str, dict[str, Any]] = {}
        for key, value in changes.items():
            name, _, inner_name = key.partition("__")
            if name not in known:
                raise InputError(f"{type(self).__name__} has no setting {name!r}. It has {', '.join(known)}.")
            if inner_name:
                changes_to_parts.setdefault(name, {})[inner_name] = value
            else:
                setattr(self, name, value)
        for name, inner_changes in changes_to_parts.items():
            setattr(self, name, _changed_part(name, getattr(self, name), inner_changes))
        return self


def _changed_part(name: str, part: Any, changes: dict[str, Any]) -> Any:
    """Return the part with other settings. A rule never changes, so a new one is made."""
    if hasattr(part, "set_params"):
        return part.set_params(**changes)
    if not hasattr(part, "get_params"):
        raise InputError(f"{name} is {part!r}, which has no setting {min(changes)!r}. Set {name} first.")
    known = part.get_params()
    for inner_name in changes:
        if inner_name not in known:
            choices = ", ".join(f"{name}__{known_name}" for known_name in known)
            raise InputError(f"{type(part).__name__} has no setting {inner_name!r}. You can set {choices}.")
    return part.with_settings(**changes)


class Model(HasSettings, Saveable):
    """A model whose file holds its settings and all that it has learned."""

    def to_saved(self) -> dict[str, Any]:
        """Return the settings, and every learned attribute."""
        learned = {name: value for name, value in vars(self).items() if name.endswith("_")}
        return {"settings": self.get_params(deep=False), "learned": learned}

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """Build a model with the saved settings, and give it what the saved one had learned."""
        model = cls(**saved["settings"])
        learned = {name: value for name, value in saved["learned"].items() if name.endswith("_")}
        vars(model).update(learned)
        return model


def also_called(**other_names: str) -> Callable[[ModelClass], ModelClass]:
    """Let a model's setting go by a second name, which released programs and saved files use.

    With `@also_called(units="hidden")`, the constructor, `set_params` and the attribute all take `units` for
    `hidden`. Only `hidden` appears in the signature and in `get_params`.
    """

    def translating(method: Callable[..., Any]) -> Callable[..., Any]:
        """Wrap a method, so that each second name among its keywords is replaced by the standard one."""

        @functools.wraps(method)
        def call(self: Any, /, *arguments: Any, **settings: Any) -> Any:
            for other_name, name in other_names.items():
                if other_name in settings and name in settings:
                    raise InputError(f"{other_name} is another name for {name}. Give only {name}.")
                if other_name in settings:
                    settings[name] = settings.pop(other_name)
            return method(self, *arguments, **settings)

        return call

    def decorate(kind: Any) -> Any:
        kind.__init__ = translating(kind.__init__)
        kind.set_params = translating(kind.set_params)
        for other_name, name in other_names.items():
            setattr(kind, other_name, _property_for(name))
        return kind

    return decorate


def _property_for(name: str) -> property:
    """Return a property that reads and writes the attribute of this name."""
    return property(lambda self: getattr(self, name), lambda self, value: setattr(self, name, value))


def raise_not_fitted(model: object, first_call: str = "fit") -> NoReturn:
    """Raise `NotFittedError`, and name the call that has to come first."""
    from neurolab_ro.utils.not_fitted import NotFittedError

    raise NotFittedError(f"This {type(model).__name__} has not been fitted. Call {first_call} first.")
