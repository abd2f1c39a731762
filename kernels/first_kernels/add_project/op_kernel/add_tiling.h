#pragma once
#include <cstdint>

// Filled in by the host, read by the kernel.
struct AddTiling {
    uint32_t totalLength;
    uint32_t tileNum;
};
