import numpy as np

from ascendc_lab.grading.cases import Case, Out


def cases(rng):
    for n in (1024, 16384):
        x = rng.uniform(-8, 8, n).astype(np.float16)
        yield Case(f"n = {n}", [x, Out(x * np.float16(0.5)), n], blocks=8)
