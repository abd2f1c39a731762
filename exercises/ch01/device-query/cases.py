from ascendc_lab.grading.cases import Case


def cases(rng):
    # For these counts the answer is the same whether or not the chip holds back 256 bytes.
    for count in (13, 14, 21, 35):
        elements = 192 * 1024 // count // 32 * 16
        yield Case(f"{count} pieces", [count], lines=[f"{elements} elements"])
