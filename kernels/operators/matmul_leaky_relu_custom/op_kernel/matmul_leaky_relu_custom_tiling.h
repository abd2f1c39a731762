#ifndef MATMUL_LEAKY_RELU_CUSTOM_TILING_H
#define MATMUL_LEAKY_RELU_CUSTOM_TILING_H

#include "kernel_tiling/kernel_tiling.h"

struct MatmulLeakyReluCustomTilingData {
    AscendC::tiling::TCubeTiling cube;
    float alpha;
};

#endif
