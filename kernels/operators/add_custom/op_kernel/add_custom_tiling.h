#ifndef ADD_CUSTOM_TILING_H
#define ADD_CUSTOM_TILING_H

#include <cstdint>

constexpr uint32_t BUFFER_NUM = 2;

// Lengths count elements. The last core stops at totalLength, inside its last block.
struct AddCustomTilingData {
    uint64_t totalLength;
    uint64_t bigCoreLength;
    uint64_t smallCoreLength;
    uint32_t bigCores;
    uint32_t tileLength;
};

#endif
