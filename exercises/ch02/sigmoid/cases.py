import numpy as np

from ascendc_lab.grading.cases import Case, Out


def cases(rng):
    for n, low, high in [(16384, -8, 8), (49152, -8, 0), (16384, -100, 100), (524288, -8, 8)]:
        x = rng.uniform(low, high, n).astype(np.float32)
        expected = (1 / (1 + np.exp(-x.astype(np.float64)))).astype(np.float32)
        yield Case(f"n = {n}, x in [{low}, {high}]", [x, Out(expected), n], blocks=8)
