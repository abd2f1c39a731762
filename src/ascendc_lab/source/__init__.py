"""Reads Ascend C source: its text, includes, kernels, launches and structs."""
