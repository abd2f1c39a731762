from ascendc_lab.grading.cases import Case

TILING, SHAPE = "op_host/add_example_tiling.cpp", "op_host/add_example_infershape.cpp"


def cases(rng):
    yield Case("tiling", [], breaks=(TILING, "totalLength = length", "totalLength = length / 2"))
    yield Case("infershape", [], breaks=(SHAPE, "*context->GetInputShape(0)", "gert::Shape({1})"))
    yield Case("kernel", [], breaks=("op_kernel/add_example.h", "x2 + start", "x2"), weight=2)
