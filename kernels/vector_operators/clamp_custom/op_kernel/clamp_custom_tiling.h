#ifndef CLAMP_CUSTOM_TILING_H
#define CLAMP_CUSTOM_TILING_H

#include <cstdint>

struct ClampCustomTilingData {
    uint32_t totalLength;
    uint32_t blockLength;  // the last block may have less
    uint32_t tileLength;
    float min;
};

#endif
