"""The types of kernel parameters, as the compiler laid them out, and Python values for them."""

from __future__ import annotations

import numbers
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from importlib import import_module
from typing import Any, NoReturn

import numpy as np
from numpy.typing import DTypeLike

from ascendc_lab.errors import LabError
from ascendc_lab.language import tr

# In the order of emu::DType.
_C_NAMES = {
    "bool": "bool",
    "int4": "int4b_t",
    **{f"{sign}int{bits}": f"{sign}int{bits}_t" for bits in (8, 16, 32, 64) for sign in ("", "u")},
    "float16": "half",
    "bfloat16": "bfloat16_t",
    "float32": "float",
    "float64": "double",
}


def as_dtype(dtype: DTypeLike) -> np.dtype[Any]:
    """ml_dtypes is slow to import, so it is loaded only for a name that NumPy lacks."""
    if isinstance(dtype, str) and dtype not in np.sctypeDict:
        import_module("ml_dtypes")
    return np.dtype(dtype)


def c_name(dtype: np.dtype[Any]) -> str | None:
    return _C_NAMES.get(dtype.name)


def dtype_code(dtype: np.dtype[Any]) -> int:
    return type_code(c_name(dtype))


def type_code(name: str | None) -> int:
    """The emulator's number for a C++ type; one past the last for any other."""
    names = list(_C_NAMES.values())
    return names.index(name) if name in names else len(names)


def describe_value(value: object) -> str:
    if isinstance(value, np.ndarray):
        return tr("an array of {}").format(value.dtype)
    text = repr(value) if isinstance(value, numbers.Number | str | None) else ""
    return text if 0 < len(text) < 40 else tr("a {type}", type=type(value).__name__)


def refuse(name: str, wanted: str, value: object) -> NoReturn:
    pattern = tr("`{}` takes {}, but was given {}.")
    raise LabError(pattern.format(name, wanted, describe_value(value)))


@dataclass(frozen=True)
class Scalar:
    dtype: np.dtype[Any]

    @property
    def size(self) -> int:
        return self.dtype.itemsize

    def pack(self, value: Any, name: str) -> bytes:
        if isinstance(value, np.ndarray) and value.ndim == 0:
            value = value[()]
        spelling = c_name(self.dtype)
        if self.dtype.kind in "biu":
            info = np.iinfo(np.uint8 if self.dtype.kind == "b" else self.dtype)
            low, high = info.min, 1 if self.dtype.kind == "b" else info.max
            if not isinstance(value, numbers.Integral | np.bool_) or not low <= int(value) <= high:
                wanted = tr("an integer from {} to {} ({})")
                refuse(name, wanted.format(low, high, spelling), value)
            return np.array(int(value), self.dtype).tobytes()
        wanted = tr("a number that fits {}").format(spelling)
        is_bfloat16 = isinstance(value, np.generic) and value.dtype.name == "bfloat16"
        if not (isinstance(value, numbers.Real) or is_bfloat16):
            refuse(name, wanted, value)
        try:
            with np.errstate(over="ignore"):
                number = np.array(float(value)).astype(self.dtype)
        except OverflowError:
            refuse(name, wanted, value)
        if np.isinf(number) and not np.isinf(float(value)):
            refuse(name, wanted, value)
        return number.tobytes()


@dataclass(frozen=True)
class Pointer:
    element: Type
    size: int = 8

    def pack(self, value: Any, name: str) -> bytes:
        """Inside a struct, where only a null pointer means anything."""
        if value is not None:
            refuse(name, tr("None (pass arrays as parameters of their own)"), value)
        return bytes(self.size)


@dataclass(frozen=True)
class FixedArray:
    length: int
    element: Type

    @property
    def size(self) -> int:
        return self.length * self.element.size

    def pack(self, value: Any, name: str) -> bytes:
        """As in C, elements that are left off the end are zero."""
        items = value.tolist() if isinstance(value, np.ndarray) else value
        if not isinstance(items, Sequence) or len(items) > self.length:
            wanted = tr("a list of up to {} values")
            refuse(name, wanted.format(self.length), value)
        packed = (self.element.pack(item, f"{name}[{at}]") for at, item in enumerate(items))
        return b"".join(packed).ljust(self.size, b"\0")


@dataclass(frozen=True)
class Struct:
    size: int
    alignment: int
    fields: Mapping[str, tuple[int, Type]]  # the offset and type of each

    def pack(self, value: Any, name: str) -> bytes:
        if isinstance(value, Mapping):
            return self._pack_fields(value, name)
        if isinstance(value, bytes | bytearray | memoryview | np.ndarray | np.void):
            raw = bytes(value) if isinstance(value, bytes | bytearray) else value.tobytes()
            if len(raw) == self.size:
                return raw
            raise LabError(
                tr(
                    "`{name}` is a struct of {size} bytes, but was given {count}.",
                    name=name,
                    size=self.size,
                    count=len(raw),
                )
            )
        wanted = tr("a dict with the fields {}")
        refuse(name, wanted.format(", ".join(self.fields)), value)

    def _pack_fields(self, values: Mapping[Any, Any], name: str) -> bytes:
        if self._has_hidden_fields():
            raise LabError(
                tr(
                    "`{name}` has private fields or bit-fields, which a dict cannot fill. Pass "
                    "its {size} bytes.",
                    name=name,
                    size=self.size,
                )
            )
        for key in values:
            if key not in self.fields:
                known = get_close_matches(str(key), self.fields, 1) or self.fields
                pattern = tr("`{}` has no field {!r}. It has: {}.")
                raise LabError(pattern.format(name, key, ", ".join(known)))
        if missing := [field for field in self.fields if field not in values]:
            pattern = tr("`{}` lacks a value for: {}.")
            raise LabError(pattern.format(name, ", ".join(missing)))
        packed = bytearray(self.size)
        for field, (offset, type_) in self.fields.items():
            packed[offset : offset + type_.size] = type_.pack(values[field], f"{name}.{field}")
        return bytes(packed)

    def _has_hidden_fields(self) -> bool:
        """Whether a struct has a gap that padding cannot explain, as from a private field."""
        spans = sorted((offset, offset + type_.size) for offset, type_ in self.fields.values())
        ends = [0, *(end for _, end in spans)]
        starts = [*(start for start, _ in spans), self.size]
        gaps = (start - end for start, end in zip(starts, ends, strict=True))
        return self.size > 1 and any(gap >= self.alignment for gap in gaps)


Type = Scalar | Pointer | FixedArray | Struct


def read_type(description: Sequence[Any]) -> Type:
    """From what host/launcher.h prints."""
    match description:
        case ["pointer", element]:
            return Pointer(read_type(element))
        case ["array", length, element]:
            return FixedArray(length, read_type(element))
        case ["struct", size, alignment, [*fields, None]]:
            ordered = sorted(fields, key=lambda field: field[1])
            return Struct(size, alignment, {name: (at, read_type(of)) for name, at, of in ordered})
        case [str(name)] if name in _C_NAMES:
            return Scalar(as_dtype(name))
    raise ValueError(f"unknown type {description}")
