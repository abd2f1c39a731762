"""The Cube's layouts, written with NumPy from their definitions in the API reference."""

import numpy as np


def tiled(matrix, rows, columns):
    """Pads with zeros and splits into (fractal row, row, fractal column, column)."""
    padded = np.pad(matrix, [(0, -matrix.shape[0] % rows), (0, -matrix.shape[1] % columns)])
    return padded.reshape(-1, rows, padded.shape[1] // columns, columns)


def zz(matrix, c0):
    return tiled(matrix, 16, c0).transpose(0, 2, 1, 3).ravel()


def zn(matrix, c0):
    return tiled(matrix, c0, 16).transpose(0, 2, 3, 1).ravel()


def nz(matrix, c0, rows=16):
    return tiled(matrix, rows, c0).transpose(2, 0, 1, 3).ravel()


def pack(values, bits):
    """Packs small integers into bytes, the first in the lowest bits."""
    groups = values.astype(np.uint8).reshape(-1, 8 // bits) & (2**bits - 1)
    return (groups << np.arange(0, 8, bits)).sum(axis=1).astype(np.uint8)


def small_integers(rng, shape, dtype):
    """Values whose products and sums are exact in every type, so results compare with ==."""
    return rng.integers(-7, 8, shape).astype(dtype)
