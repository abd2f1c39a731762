#ifndef SIGMOID_EXAMPLE_TILING_H
#define SIGMOID_EXAMPLE_TILING_H

#include <cstdint>

// The host fills this in and the kernel reads it.
struct SigmoidExampleTilingData {
    int64_t totalLength;
    int64_t tileLength;
};

#endif
