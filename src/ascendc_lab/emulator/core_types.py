"""Decides which cores a kernel runs on."""

from __future__ import annotations

import re

from ascendc_lab.source.kernels import KernelDefinition

VECTOR = "KERNEL_TYPE_AIV_ONLY"
CUBE = "KERNEL_TYPE_AIC_ONLY"
MIX = "KERNEL_TYPE_MIX_AIC_1_2"
# CUBE under ASCENDC_CUBE_ONLY, else MIX; lib/matmul_intf.h decides.
MATMUL = "::AscendC::kEmuMatmulKernelType"
_MIXES = {
    ("0", "1"): "KERNEL_TYPE_MIX_AIV_1_0",
    ("1", "0"): "KERNEL_TYPE_MIX_AIC_1_0",
    ("1", "1"): "KERNEL_TYPE_MIX_AIC_1_1",
    ("1", "2"): MIX,
}
WITHOUT_CUBE = {VECTOR, _MIXES["0", "1"]}
WITHOUT_VECTOR = {CUBE, _MIXES["1", "0"]}

_TELLS_CORES_APART = re.compile(
    r"\b(?:g_coreType|ASCEND_IS_(?:NOT_)?AI[CV]|__DAV_(?:C220_)?(?:CUBE|VEC)__)\b"
)
_MATMUL_SERVER = re.compile(r"\bREGIST_MATMUL_OBJ")
_CUBE_WORK = re.compile(r"\b(?:Mmad|Fixpipe|LoadData|MatmulImpl)\b|Position::(?:[AB][12]|CO1)\b")
_VECTOR_WORK = re.compile(r"\b(?:VECIN|VECOUT|VECCALC|ASCEND_IS_AIV|AIV)\b|\bTBuf\s*<\s*>")


def tells_cores_apart(text: str) -> bool:
    return _TELLS_CORES_APART.search(text) is not None


def deduce_core_type(text: str) -> str:
    """For a kernel that says only `__aicore__`: from what the source and its headers use."""
    if _MATMUL_SERVER.search(text):
        return MATMUL
    if _CUBE_WORK.search(text):
        return MIX if _VECTOR_WORK.search(text) else CUBE
    return MIX if re.search(r"\bASCEND_IS_AIC\b", text) else VECTOR


def declared_core_type(kernel: KernelDefinition, code: str) -> str | None:
    """A KernelMetaType expression; "" for a mix that the chip lacks; None if nothing is said."""
    if mix := re.search(r"\b__mix__\s*\(\s*(\w*)\s*,?\s*(\w*)", kernel.head):
        return _MIXES.get((mix[1], mix[2]), "")
    if re.search(r"\b__vector__\b", kernel.head):
        return VECTOR
    if re.search(r"\b__cube__\b", kernel.head):
        return CUBE
    task_type = re.compile(r"\bKERNEL_TASK_TYPE_DEFAULT\s*\(\s*(\w+)").search(code, *kernel.body)
    return task_type[1] if task_type else None
