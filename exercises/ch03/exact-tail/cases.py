import numpy as np

from ascendc_lab.grading.cases import Case, Out


def cases(rng):
    for n in (1, 15, 1023, 2048, 5001):
        x = rng.uniform(-8, 8, n).astype(np.float16)
        yield Case(f"n = {n}", [x, Out(x * x), n], blocks=1)
