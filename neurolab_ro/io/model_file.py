"""The model file: a NumPy archive of plain arrays and one JSON description. Nothing in it is code.

The description calls the library's parts by their names in `registry`. A user's own part is saved under its
bare name, and must be handed to `load` again.
"""

import json
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import is_dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np

from neurolab_ro.core.loss import Loss
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.io.registry import find_part, find_stable_name
from neurolab_ro.io.replacing import replacing
from neurolab_ro.utils.errors import ModelFileError, NeurolabError, PartError
from neurolab_ro.utils.saving import Saveable, saved_fields
from neurolab_ro.utils.types import FilePath

FORMAT_VERSION = 2
MAX_BYTES = 2**31
"""A file that unpacks to more than this is refused, since a small archive could otherwise fill the memory."""

_SIGNS_OF_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    MemoryError,
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    ArithmeticError,
)
"""What unpacking a damaged archive, or rebuilding a model from wrong values, can raise."""


def save(model: Saveable, path: FilePath) -> None:
    """Write a model to `path`. A failure leaves any older file whole."""
    encoder = _Encoder()
    description = json.dumps({"version": FORMAT_VERSION, "model": encoder.encode(model)})
    with replacing(path) as file:
        np.savez(file, description=np.frombuffer(description.encode(), np.uint8), **encoder.arrays)


def load(path: FilePath, parts: Iterable[Any] = ()) -> Any:
    """Read what `save` wrote.

    `parts` lists the user's own neurons, layers, losses and rules that the model uses.
    """
    own_parts = {
        _bare_name(part): part if isinstance(part, Neuron | Loss) else _definition(part) for part in parts
    }
    with Path(path).open("rb") as file:
        try:
            return _read(file, path, own_parts)
        except ModelFileError:
            raise
        except _SIGNS_OF_DAMAGE as error:
            cause = f" ({error})" if isinstance(error, NeurolabError) else ""
            raise ModelFileError(
                f"{path} is truncated, damaged or not a neurolab_ro model{cause}. Copy or save it again."
            ) from error


def _read(file: IO[bytes], path: FilePath, own_parts: dict[str, Any]) -> Any:
    """Check the archive's size and version, and rebuild the model in it."""
    with zipfile.ZipFile(file) as archive:
        unpacked_bytes = sum(entry.file_size for entry in archive.infolist())
    if unpacked_bytes > MAX_BYTES:
        raise ModelFileError(f"{path} unpacks to more than the limit of {MAX_BYTES:,} bytes.")
    file.seek(0)
    with np.load(file, allow_pickle=False) as arrays:
        description = json.loads(arrays["description"].tobytes())
        if description["version"] > FORMAT_VERSION:
            raise ModelFileError(
                f"{path} has format version {description['version']}, and this neurolab_ro reads up "
                f"to {FORMAT_VERSION}. Upgrade neurolab_ro."
            )
        return _Decoder(arrays, own_parts).decode(description["model"])


def _definition(part: Any) -> Any:
    """Return the function or the class that a part was written as."""
    if isinstance(part, Neuron | Loss):
        return part.function
    return part if hasattr(part, "__name__") else type(part)


def _bare_name(part: Any) -> str:
    return _definition(part).__name__


def _is_users(part: Any) -> bool:
    return not str(_definition(part).__module__).startswith("neurolab_ro.")


def _saved_name(part: Any) -> str:
    """Return a name such as "layers.Dense" for a part of the library, and the bare name for a user's."""
    if _is_users(part):
        return _bare_name(part)
    stable_name = find_stable_name(_definition(part).__module__, _bare_name(part))
    if stable_name is None:
        raise PartError(f"{_bare_name(part)} cannot be saved, since it has no name in io/registry.py.")
    return stable_name


class _Encoder:
    """Turns a model into values that JSON can hold, and sets its arrays aside in `arrays`."""

    def __init__(self) -> None:
        self.arrays: dict[str, Any] = {}

    def encode(self, value: Any) -> Any:
        """Return the value itself if JSON can hold it, and otherwise a dictionary that describes it."""
        match value:
            case np.generic() if value.dtype.kind in "biufU":
                return value.item()
            case np.dtype() | type() if value in (np.float32, np.float64, float):
                return np.dtype(value).name  # A model's setting `dtype` means the same as text.
            case complex():
                return {"complex": [value.real, value.imag]}
            case None | bool() | int() | float() | str():
                return value
            case list():
                return self._encode_each(value)
            case tuple() | range():
                return {"tuple": self._encode_each(value)}
            case dict():
                return {"keys": self._encode_each(value), "values": self._encode_each(value.values())}
            case np.ndarray() if value.dtype.kind in "OT":  # These hold Python objects or strings.
                return {"objects": self._encode_each(value.flat), "shape": value.shape}
            case np.ndarray():
                key = f"array{len(self.arrays)}"
                self.arrays[key] = value
                return {"array": key}
            case np.random.Generator() if isinstance(value.bit_generator, np.random.PCG64):
                return {"generator": value.bit_generator.state}
            case Neuron():
                return {"neuron": _saved_name(value), "settings": value.settings}
            case Loss():
                return {"loss": _saved_name(value), "settings": value.settings}
            case Saveable():
                return {"part": _saved_name(value), "saved": self.encode(value.to_saved())}
        if is_dataclass(value) and not isinstance(value, type):
            return {"part": _saved_name(value), "saved": self.encode(saved_fields(value))}
        if getattr(value, "__name__", "").isidentifier() and _is_users(value):
            return {"function": _bare_name(value)}
        raise PartError(
            f"{value!r} cannot be saved, since files hold no code. Use a built-in part, a whole number as "
            "random_state, or a function with a name in place of a lambda."
        )

    def _encode_each(self, values: Iterable[Any]) -> list[Any]:
        return [self.encode(value) for value in values]


class _Decoder:
    """Rebuilds a model from its description, the file's arrays and the user's own parts."""

    def __init__(self, arrays: Any, own_parts: dict[str, Any]) -> None:
        self.arrays = arrays
        self.own_parts = own_parts

    def decode(self, node: Any) -> Any:
        """Return the value that `_Encoder.encode` described as this node."""
        match node:
            case list():
                return self._decode_each(node)
            case {"tuple": items}:
                return tuple(self._decode_each(items))
            case {"keys": keys, "values": values}:
                return dict(zip(self._decode_each(keys), self._decode_each(values), strict=True))
            case {"objects": items, "shape": shape}:
                return np.fromiter(self._decode_each(items), dtype=object).reshape(shape)
            case {"complex": [real, imaginary]}:
                return complex(real, imaginary)
            case {"array": key}:
                return self.arrays[key]
            case {"generator": state}:
                rng = np.random.Generator(np.random.PCG64(0))
                rng.bit_generator.state = state
                return rng
            case {"neuron": name, "settings": settings}:
                return Neuron.__call__(self._find(name), **settings)
            case {"loss": name, "settings": settings}:
                return Loss.__call__(self._find(name), **settings)
            case {"function": name} if name.isidentifier():
                return self._find(name)
            case {"part": name, "saved": saved}:
                return self._rebuild(self._find(name), self.decode(saved))
            case dict():
                raise ValueError(f"The entry {list(node)} is unknown.")
        return node

    def _decode_each(self, nodes: Iterable[Any]) -> list[Any]:
        return [self.decode(node) for node in nodes]

    def _rebuild(self, kind: type, saved: dict[str, Any]) -> Any:
        if issubclass(kind, Saveable):
            return kind.from_saved(saved)
        return kind(**saved)

    def _find(self, name: str) -> Any:
        """Return the part that a name in the file stands for. Only the library's names hold a dot."""
        if "." not in name:
            if name not in self.own_parts:
                raise ModelFileError(
                    f"This model uses your own part {name!r}, and files hold no code. "
                    f"Define it again and call load(path, parts=[{name}])."
                )
            return self.own_parts[name]
        part = find_part(name)
        if part is None:
            raise ModelFileError(
                f"The file names {name!r}, which this neurolab_ro does not have. Try upgrading."
            )
        return part
