#ifndef SIGMOID_CUSTOM_TILING_H
#define SIGMOID_CUSTOM_TILING_H

#include <cstdint>

struct SigmoidCustomTilingData {
    uint32_t totalLength;
    // gap: what else the kernel must know | 核函数还需要知道什么
    uint32_t blockLength;
    uint32_t tileLength;
    // end gap
};

#endif
