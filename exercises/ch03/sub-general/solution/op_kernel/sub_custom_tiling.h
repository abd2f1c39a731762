#ifndef SUB_CUSTOM_TILING_H
#define SUB_CUSTOM_TILING_H

#include <cstdint>

struct SubCustomTilingData {
    uint32_t totalLength;
    uint32_t smallCoreLength;
    uint32_t bigCoreLength;
    uint32_t bigCores;
    uint32_t tileLength;
};

#endif
