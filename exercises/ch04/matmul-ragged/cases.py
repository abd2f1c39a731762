import numpy as np

import ascendc_lab as lab
from ascendc_lab.grading.cases import Case, Out


def cases(rng):
    for m, k, n in ((256, 64, 256), (200, 72, 150), (1, 300, 77), (333, 17, 530)):
        a = rng.uniform(-1, 1, (m, k)).astype(np.float16)
        w = rng.uniform(-1, 1, (n, k)).astype(np.float16)
        c = a.astype(np.float32) @ w.astype(np.float32).T
        tiling = lab.matmul_tiling(m, n, k, transpose_b=True, mode="cube", cores=6)
        arguments = [a, w, Out(c, rtol=1e-3, atol=1e-3), dict(tiling)]
        yield Case(f"M, K, N = {m}, {k}, {n}", arguments, blocks=tiling.blocks)
