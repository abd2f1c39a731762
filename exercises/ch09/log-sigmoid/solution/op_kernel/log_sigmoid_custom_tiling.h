#ifndef LOG_SIGMOID_CUSTOM_TILING_H
#define LOG_SIGMOID_CUSTOM_TILING_H

#include <cstdint>

// The host fills this in and the kernel reads it.
struct LogSigmoidCustomTilingData {
    // gap: add what your kernel needs to know | 补上核函数需要知道的信息
    // starter: uint32_t totalLength;
    uint64_t totalLength;
    uint64_t coreLength;  // the last core takes what is left
    uint64_t tileLength;
    // end gap
};

#endif
