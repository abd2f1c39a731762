#ifndef ADD_EXAMPLE_TILING_H
#define ADD_EXAMPLE_TILING_H

#include <cstdint>

constexpr int64_t CORE_NUM = 8;

struct AddExampleTilingData {
    int64_t totalLength;
    int64_t tileNum;  // tiles for each core
};

#endif
