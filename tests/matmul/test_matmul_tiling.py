"""Tilings obey the constraints that the API reference lists for TCubeTiling."""

import re
from math import ceil
from pathlib import Path

import numpy as np
import pytest

import ascendc_lab as lab
from ascendc_lab.chips import chip_facts
from ascendc_lab.tiling.result import FIELDS

SIZES = {"float16": 2, "bfloat16": 2, "float32": 4, "int8": 1}


@pytest.mark.parametrize("seed", range(40))
def test_random_tilings_are_legal(seed):
    rng = np.random.default_rng(seed)
    m, n, k = (int(2 ** rng.uniform(0, 15)) for _ in range(3))
    dtype, cores = str(rng.choice(list(SIZES))), int(rng.integers(1, 49))
    flags = {name: bool(rng.integers(2)) for name in ("bias", "transpose_a", "transpose_b")}

    t = lab.matmul_tiling(m, n, k, dtype=dtype, cores=cores, **flags)

    chip, size = chip_facts(), SIZES[dtype]
    a, b, bias = t.baseM * t.baseK * size, t.baseN * t.baseK * size, t.isBias * t.baseN * 4
    assert (t.M, t.N, t.Ka, t.Kb, t.singleCoreK, t.isBias) == (m, n, k, k, k, flags["bias"])
    assert t.usedCoreNum == ceil(m / t.singleCoreM) * ceil(n / t.singleCoreN) <= cores
    assert t.singleCoreM <= m
    assert t.singleCoreN <= n
    assert t.baseM % 16 == t.baseN % 16 == t.baseK % 16 == 0
    assert a * t.dbL0A <= chip["memory.l0a_bytes"]
    assert b * t.dbL0B <= chip["memory.l0b_bytes"]
    assert t.baseM * t.baseN * 4 * t.dbL0C <= chip["memory.l0c_bytes"]
    assert bias <= chip["memory.bt_bytes"]
    assert a * t.depthA1 + b * t.depthB1 + bias <= chip["memory.l1_bytes"]
    assert t.depthA1 / (t.stepM * t.stepKa) in (1, 2)
    assert t.depthB1 / (t.stepN * t.stepKb) in (1, 2)
    assert t.stepM == 1 or t.stepKa * t.baseK >= k
    assert t.stepN == 1 or t.stepKb * t.baseK >= k


def test_a_large_product_gets_the_recommended_block_and_most_cores():
    t = lab.matmul_tiling(6144, 8192, 8192, mode="cube")
    assert (t.baseM, t.baseN, t.baseK, t.dbL0A, t.dbL0B) == (128, 256, 64, 2, 2)
    assert t.blocks == t.usedCoreNum == 24


def test_the_largest_shape_still_fits_l1():
    t = lab.matmul_tiling(*[2**31 - 1] * 3, cores=1)
    assert 0 < 2 * t.baseK * (t.baseM * t.depthA1 + t.baseN * t.depthB1) <= 512 << 10


def test_a_scaled_result_leaves_room_in_l1_for_a_scale_to_each_column():
    t = lab.matmul_tiling(256, 256, 1024, dtype="int8", out_dtype="float16", cores=1)
    assert t.baseK * (t.baseM * t.depthA1 + t.baseN * t.depthB1) + 8 * t.baseN <= 512 << 10


def test_mix_mode_launches_a_block_for_two_vector_cores():
    t = lab.matmul_tiling(4096, 5120, 512, soc="Ascend910B3")
    assert (t.usedCoreNum, t.blocks, t.workspace().nbytes) == (40, 20, 16 << 20)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"base": (256, 256)}, "needs 262144 bytes of L0C, which has 131072"),
        ({"base": (16, 512), "bias": True}, "needs 2048 bytes of BT"),
        ({"base": (2**30, 2**30, 2**30)}, "no buffer holds the base block"),
        ({"cores": 2**31 - 1}, "this chip has 48"),
        ({"base": (24, 16)}, "multiples of 16, not 24"),
        ({"base": (128, 128), "single": (64, 512)}, "larger than a core's share of 64 x 512"),
        ({"dtype": "int8", "out_dtype": "float32"}, "integer inputs give int32"),
        ({"dtype": np.float64}, "dtype must be one of"),
        ({"cores": 25, "mode": "cube"}, "this chip has 24"),
        ({"cores": 0}, "cores must be an integer from 1"),
        ({"base": 128}, "base must be a tuple"),
        ({"mode": "vector"}, "mode must be 'cube' or 'mix'"),
    ],
)
def test_an_impossible_request_says_why(options, reason):
    with pytest.raises(lab.LabError, match=reason):
        lab.matmul_tiling(512, 512, 512, **options)


def test_python_names_the_fields_as_the_header_does():
    header = Path(lab.__file__).parent / "emulator/include/tiling/cube_tiling.h"
    assert tuple(re.findall(r" X\((\w+)\)", header.read_text())) == FIELDS


def test_a_tiling_changes_only_by_replace():
    t = lab.matmul_tiling(64, 64, 64, dtype=np.float16, base=(32, 32))
    assert (t.replace(baseM=16).to_array()[FIELDS.index("baseM")], t.baseM) == (16, 32)
    with pytest.raises(AttributeError, match="replace"):
        t.baseM = 16
    with pytest.raises(lab.LabError, match="no field basem"):
        t.replace(basem=16)


def test_the_picture_numbers_the_cores_down_the_columns():
    figure = lab.matmul_tiling(100, 128, 64, single=(64, 64)).plot()
    places = {text.get_text(): text.get_position() for text in figure.axes[-1].texts}
    assert places == {"0": (32, 32), "1": (32, 82), "2": (96, 32), "3": (96, 82)}
    assert figure.png().startswith(b"\x89PNG")


def test_host_classes_split_k_and_save_the_kernels_bytes():
    source = """#include <cstdio>
#include "tiling/tiling_api.h"
using namespace matmul_tiling;
int main() {
    MultiCoreMatmulTiling api;
    api.SetAType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
    api.SetBType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
    optiling::TCubeTiling host;
    const long without_shape = api.GetTiling(host);
    api.SetOrgShape(16, 16, 1024);
    api.SetDim(8);
    api.EnableMultiCoreSplitK(true);
    api.SetCType(TPosition::VECIN, CubeFormat::ND, DataType::DT_FLOAT);
    const long with_shape = api.GetTiling(host);
    host.set_stepM(7);
    AscendC::tiling::TCubeTiling kernel;
    host.SaveToBuffer(&kernel, host.GetDataSize());
    printf("%ld %ld %d %d %d", without_shape, with_shape, kernel.usedCoreNum, kernel.singleCoreK,
           kernel.stepM);
}"""
    run = lab.compile(source).run()
    assert run.stdout == "-1 0 8 128 7"
    assert "a product split along K needs its C in GM" in run.stderr
