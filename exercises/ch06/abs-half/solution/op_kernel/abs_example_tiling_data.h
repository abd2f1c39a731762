#ifndef ABS_EXAMPLE_TILING_H
#define ABS_EXAMPLE_TILING_H

#include <cstdint>

// The host fills this in and the kernel reads it.
struct AbsExampleTilingData {
    int64_t totalLength;
    int64_t tileLength;
};

#endif
