"""Matmul tilings from Python."""

from ascendc_lab.tiling.request import matmul_tiling
from ascendc_lab.tiling.result import CubeTiling

__all__ = ["CubeTiling", "matmul_tiling"]
