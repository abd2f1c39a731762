"""Checks the Python values of a launch against the kernel's parameters."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascendc_lab import limits
from ascendc_lab.errors import LabError
from ascendc_lab.language import localized
from ascendc_lab.program.outputs import is_untouched
from ascendc_lab.program.types import Pointer, Scalar, Struct, Type, c_name, refuse
from ascendc_lab.source.kernels import Parameter


@dataclass(frozen=True, eq=False)
class Buffer:
    """An array that gets device memory of its own."""

    name: str
    array: NDArray[Any]
    is_empty: bool
    is_system_workspace: bool

    @property
    def must_be_written(self) -> bool:
        is_scratch = self.is_system_workspace or "workspace" in self.name.lower()
        return self.is_empty and not is_scratch


Argument = Buffer | bytes


def check_count(kernel: str, parameters: Sequence[Parameter], values: Sequence[Any]) -> None:
    if len(values) == len(parameters):
        return
    names = [parameter.name for parameter in parameters]
    pattern = localized(
        "{}({}) takes {} arguments, but was given {}.", "{}({}) 需要 {} 个参数，但传入了 {} 个。"
    )
    message = pattern.format(kernel, ", ".join(names), len(names), len(values))
    if missing := names[len(values) :]:
        message += localized(" Missing: {}.", "缺少：{}。").format(", ".join(missing))
    raise LabError(message)


def convert(
    parameters: Sequence[Parameter], types: Sequence[Type], values: Sequence[Any]
) -> list[Argument]:
    arguments: list[Argument] = []
    for parameter, type_, value in zip(parameters, types, values, strict=True):
        if isinstance(type_, Pointer) and value is not None:
            array = _array_for(type_.element, value, parameter.name)
            arguments.append(_buffer_for(array, parameter, arguments))
        else:
            arguments.append(type_.pack(value, parameter.name))
    return arguments


def buffers_of(arguments: Sequence[Argument]) -> list[Buffer]:
    return list(dict.fromkeys(one for one in arguments if isinstance(one, Buffer)))


def _array_for(element: Type, value: Any, name: str) -> NDArray[Any]:
    if isinstance(value, Mapping) and isinstance(element, Struct):
        value = element.pack(value, name)
    if isinstance(value, bytes | bytearray):
        return np.frombuffer(bytearray(value), np.uint8)
    if isinstance(value, Mapping):
        raise LabError(
            localized(
                f"`{name}` is a plain pointer, so a dict cannot be laid out for it. Declare it "
                "as the struct, by value or as `__gm__ Struct*`, or pass an array.",
                f"`{name}` 是普通指针，无法按它排布 dict。请把它声明为结构体（按值或 "
                "`__gm__ Struct*`），或者传入数组。",
            )
        )
    if not isinstance(value, np.ndarray) or value.dtype.kind in "OUSMm" or value.dtype.hasobject:
        refuse(name, localized("a NumPy array of numbers", "数值类型的 NumPy 数组"), value)
    if not value.flags.c_contiguous:
        pattern = localized(
            "`{0}` is not contiguous, as happens to a slice or a transpose. "
            "Pass np.ascontiguousarray({0}).",
            "`{0}` 在内存中不连续（切片或转置会如此）。请传入 np.ascontiguousarray({0})。",
        )
        raise LabError(pattern.format(name))
    if not value.dtype.isnative:
        raise LabError(
            localized(
                f"`{name}` has swapped bytes. Pass {name}.astype({value.dtype.name!r}).",
                f"`{name}` 的字节序相反。请传入 {name}.astype({value.dtype.name!r})。",
            )
        )
    # A pointer to bytes, such as GM_ADDR, may stand for any type.
    if isinstance(element, Scalar) and element.dtype not in (np.uint8, value.dtype):
        wanted = localized("an array of {} ({}*)", " {} 数组（{}*）")
        refuse(name, wanted.format(element.dtype, c_name(element.dtype)), value)
    return np.asarray(value)


def _buffer_for(array: NDArray[Any], parameter: Parameter, earlier: Sequence[Argument]) -> Buffer:
    buffers = buffers_of(earlier)
    for other in buffers:
        if np.may_share_memory(array, other.array):
            if (array.ctypes.data, array.nbytes) == (other.array.ctypes.data, other.array.nbytes):
                return other
            raise LabError(
                localized(
                    f"`{other.name}` and `{parameter.name}` overlap in part. Pass the same array "
                    "for both, or a copy for one.",
                    f"`{other.name}` 与 `{parameter.name}` 部分重叠。"
                    "请为两者传入同一个数组，或为其中之一传入副本。",
                )
            )
    total = array.nbytes + sum(other.array.nbytes for other in buffers)
    if total > limits.DEVICE_MEMORY_BYTES:
        raise LabError(
            localized(
                f"With `{parameter.name}`, the arrays take {total / limits.GIB:.1f} GiB. "
                f"One launch may use {limits.DEVICE_MEMORY_BYTES // limits.GIB} GiB.",
                f"加上 `{parameter.name}`，数组共占 {total / limits.GIB:.1f} GiB。"
                f"一次启动最多可用 {limits.DEVICE_MEMORY_BYTES // limits.GIB} GiB。",
            )
        )
    return Buffer(parameter.name, array, is_untouched(array), parameter.is_system_workspace)
