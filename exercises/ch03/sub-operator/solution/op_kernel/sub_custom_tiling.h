#ifndef SUB_CUSTOM_TILING_H
#define SUB_CUSTOM_TILING_H

#include <cstdint>

struct SubCustomTilingData {
    uint32_t totalLength;
};

#endif
