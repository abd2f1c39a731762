// A tiling that is fixed at compile time.
#pragma once

#include <cstdint>

#include "matmul/config.h"
#include "matmul/types.h"
#include "tiling/cube_tiling.h"

// A field left at -1 comes from the TCubeTiling given at run time.
struct MatmulApiStaticTiling {
#define EMU_FIELD(name) int32_t name = -1;
    EMU_CUBE_TILING_FIELDS(EMU_FIELD)
#undef EMU_FIELD
    MatmulConfig cfg = CFG_NORM;
};

namespace AscendC {

using ::MatmulApiStaticTiling;

template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config,
                                                   int32_t l1Size = Impl::L1_SIZE) {
    MatmulApiStaticTiling tiling;
    tiling.cfg = config;
    if (!config.basicM || !config.basicN || !config.basicK) return tiling;

    tiling.baseM = config.basicM;
    tiling.baseN = config.basicN;
    tiling.baseK = config.basicK;
    if (config.singleCoreM && config.singleCoreN && config.singleCoreK) {
        tiling.singleCoreM = config.singleCoreM;
        tiling.singleCoreN = config.singleCoreN;
        tiling.singleCoreK = config.singleCoreK;
    }
    // A load that transposes turns whole squares, which are wider than 16 for int8_t and int4b_t.
    using Input = typename A_TYPE::T;
    constexpr int64_t side = emu::is_one_of<Input, int4b_t> ? 64 : sizeof(Input) == 1 ? 32 : 16;
    const auto padded = [](int64_t length) { return (length + side - 1) / side * side; };
    const int64_t m = A_TYPE::isTrans ? padded(config.basicM) : config.basicM;
    const int64_t n = B_TYPE::isTrans ? config.basicN : padded(config.basicN);
    const int64_t a =
        emu::bytes_for<Input>(m * (A_TYPE::isTrans ? padded(config.basicK) : config.basicK));
    const int64_t b =
        emu::bytes_for<Input>(n * (B_TYPE::isTrans ? config.basicK : padded(config.basicK)));
    tiling.dbL0A = 2 * a <= TOTAL_L0A_SIZE ? 2 : 1;
    tiling.dbL0B = 2 * b <= TOTAL_L0B_SIZE ? 2 : 1;
    tiling.dbL0C = 2 * n * config.basicM * sizeof(float) <= TOTAL_L0C_SIZE ? 2 : 1;

    // Two runs along K of each matrix, as long as fit beside the bias and the scales.
    const int64_t room = l1Size - config.basicN * ((config.enableSetBias ? 4 : 0) +
                                                   (config.enableQuantVector ? 8 : 0));
    int32_t step = 1;
    while (4 * step * (a + b) <= room &&
           (!config.singleCoreK || step * config.basicK < config.singleCoreK)) {
        step *= 2;
    }
    tiling.stepM = tiling.stepN = 1;
    tiling.stepKa = tiling.stepKb = step;
    tiling.depthA1 = tiling.depthB1 = 2 * (a + b) <= room ? 2 * step : 1;
    return tiling;
}

}  // namespace AscendC
