import numpy as np

from ascendc_lab.grading.cases import Case, Out


def cases(rng):
    for n, high in [(8192, 1), (6000, 1), (4096, 100)]:
        x = rng.uniform(0, high, n).astype(np.float16)
        total = x.sum(dtype=np.float64, keepdims=True).astype(np.float32)
        yield Case(f"n = {n}, x in [0, {high}]", [x, Out(total, rtol=1e-5), n], blocks=1)
