import numpy as np

from ascendc_lab.grading.cases import Case, Out


def cases(rng):
    for m, n, k in ((256, 512, 1024), (130, 300, 600), (7, 40, 90)):
        a = rng.uniform(-1, 1, (m, k)).astype(np.float16)
        b = rng.uniform(-1, 1, (k, n)).astype(np.float16)
        c = (a.astype(np.float32) @ b.astype(np.float32)).astype(np.float16)
        arguments = [a, b, Out(c, rtol=2e-3, atol=2e-3), m, n, k]
        yield Case(f"M, N, K = {m}, {n}, {k}", arguments, blocks=4)
