import numpy as np

from ascendc_lab.grading.cases import Case, Out

ENTRY, SHAPE = "op_kernel/sigmoid_example.cpp", "op_host/sigmoid_example_infershape.cpp"


def cases(rng):
    x = rng.uniform(-8, 8, (8, 2048)).astype(np.float32)
    y = (1 / (1 + np.exp(-x.astype(np.float64)))).astype(np.float32)
    yield Case("float32 (8, 2048)", [x, Out(y)], weight=2)
    yield Case("infershape", [], breaks=(SHAPE, "*context->GetInputShape(0)", "gert::Shape({1})"))
    yield Case("kernel", [], breaks=(ENTRY, "kernel.Process();", ""))
