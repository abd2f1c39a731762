#ifndef ADD_CLAMP_CUSTOM_TILING_H
#define ADD_CLAMP_CUSTOM_TILING_H

#include <cstdint>

struct AddClampCustomTilingData {
    uint32_t totalLength;
    uint32_t blockLength;
    float min;
    float max;
};

#endif
