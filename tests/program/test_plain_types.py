"""A launch skips asking the program for types that the source spells out."""

import pytest

import ascendc_lab as lab
from ascendc_lab.backends.base import Invocation
from ascendc_lab.program.types import plain_type

PLAIN = [
    *("GM_ADDR", "__gm__ float*", "const __gm__ half*", "__gm__ bfloat16_t* const", "bool"),
    *("int8_t", "const uint64_t", "half", "double"),
]


def test_the_source_and_the_compiled_program_agree():
    program = lab.compile(
        f'#include "kernel_operator.h"\n__global__ __vector__ void take({", ".join(PLAIN)}) {{}}'
    )
    (launcher,) = program._launchers.values()
    (instance,) = program._launchers
    described = launcher._read_types(launcher.run(Invocation(timeout=60)).stdout)
    assert described == [[plain_type(one) for one in instance.types]]


@pytest.mark.parametrize("spelling", ["Tiling", "int", "float &", "__gm__ float**", "my::half"])
def test_any_other_type_is_left_to_the_program(spelling):
    assert plain_type(spelling) is None
