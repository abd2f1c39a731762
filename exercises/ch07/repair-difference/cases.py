import numpy as np

from ascendc_lab.grading.cases import Case, Out


def cases(rng):
    for n in (1024, 16384):
        x = rng.uniform(-8, 8, n + 8).astype(np.float32)
        yield Case(f"n = {n}", [x, Out(np.diff(x)[:n], rtol=0, atol=0), n], blocks=8)
