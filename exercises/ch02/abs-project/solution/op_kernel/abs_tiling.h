#pragma once
#include <cstdint>

struct AbsTiling {
    uint32_t blocks, blockLength, tileLength;
};
