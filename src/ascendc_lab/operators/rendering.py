"""Fills in the templates of generated files."""

from __future__ import annotations

import math
import shlex
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ascendc_lab.errors import LabError
from ascendc_lab.language import tr
from ascendc_lab.operators.reading.dtypes import ELEMENT_TYPES, FORMATS
from ascendc_lab.operators.reading.prototype import Attribute, Prototype, TensorParameter

TEMPLATES = Path(__file__).with_name("templates")
_ACLNN_ATTRIBUTES = {
    "int": "int64_t",
    "float": "double",
    "bool": "bool",
    "string": "char*",
    "list_int": "const aclIntArray*",
    "list_float": "const aclFloatArray*",
    "list_bool": "const aclBoolArray*",
}


@dataclass(frozen=True)
class AclnnParameter:
    type: str
    name: str
    source: TensorParameter | Attribute


def render(template: str, **values: Any) -> str:
    return _environment().get_template(f"{template}.j2").render(values)


def aclnn_parameters(op: Prototype) -> list[AclnnParameter]:
    """The parameters of GetWorkspaceSize before the last two, named as CANN names them."""

    def tensor(source: TensorParameter, name: str) -> AclnnParameter:
        handle = "aclTensorList*" if source.kind == "dynamic" else "aclTensor*"
        handle = f"{source.handle}*" if source.handle else handle
        if op.is_in_place(source):
            return AclnnParameter(handle, f"{_lower_camel(source.name)}Ref", source)
        suffix = "Optional" if source.kind == "optional" else ""
        return AclnnParameter(f"const {handle}", name + suffix, source)

    def attribute(source: Attribute) -> AclnnParameter:
        if source.type not in _ACLNN_ATTRIBUTES:
            raise LabError(
                tr(
                    "{name}.{name2}: aclnn cannot pass a {type}.",
                    name=op.name,
                    name2=source.name,
                    type=source.type,
                )
            )
        cpp = _ACLNN_ATTRIBUTES[source.type]
        suffix = "Optional" if cpp.endswith("*") and not source.required else ""
        return AclnnParameter(cpp, _lower_camel(source.name) + suffix, source)

    return [
        *(tensor(one, _lower_camel(one.name)) for one in op.inputs),
        *map(attribute, op.attributes),
        *(
            tensor(one, "out" if len(op.outputs) == 1 else f"{_lower_camel(one.name)}Out")
            for one in op.outputs
            if not op.is_in_place(one)
        ),
    ]


def cpp_literal(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float() if not math.isfinite(value):
            sign = "-" if value < 0 else ""
            return '__builtin_nanf("")' if math.isnan(value) else f"{sign}__builtin_inff()"
        case float():
            return f"{value!r}f"
        case str():
            plain = {byte for byte in range(32, 127) if chr(byte) not in '"\\?'}
            letters = (chr(byte) if byte in plain else f"\\{byte:03o}" for byte in value.encode())
            return f'"{"".join(letters)}"'
        case list():
            return f"{{{', '.join(map(cpp_literal, value))}}}"
    return "INT64_MIN" if value == -(2**63) else str(value)


def _upper_camel(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("_"))


def _lower_camel(name: str) -> str:
    return name[0].lower() + _upper_camel(name)[1:]


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        literal=cpp_literal,
        upper_camel=_upper_camel,
        format_name=FORMATS.__getitem__,
        quoted=shlex.quote,
    )
    environment.globals.update(
        aclnn_parameters=aclnn_parameters, element_types=ELEMENT_TYPES.values(), tr=tr
    )
    return environment
