// The inner loop of Mmad.
#pragma once

#include <cstdint>

namespace emu {

// Sixteen columns of a matrix product. `b` holds `depth` rows of 16 floats and `out` gets `rows` of
// them. `a` is a strip of Zz fractals: 16 rows of `c0` floats for each `c0` steps of the depth.
struct Panel {
    const float* a;
    const float* b;
    float* out;
    uint32_t rows;  // 1 or 16
    uint32_t depth;
    uint32_t c0;
};

// Each sum is a chain of fused multiply-adds in order of depth, so every CPU gives the same bits.
void multiply(const Panel& panel);

// As `multiply`, without the instructions that are chosen at run time.
void multiply_portably(const Panel& panel);

}  // namespace emu
