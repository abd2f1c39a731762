#ifndef ARANGE_EXAMPLE_TILING_H
#define ARANGE_EXAMPLE_TILING_H

#include <cstdint>

constexpr int64_t TILE_LENGTH = 1024;

// The host fills this in and the kernel reads it.
struct ArangeExampleTilingData {
    int64_t totalLength;
    float start;
    float step;
};

#endif
