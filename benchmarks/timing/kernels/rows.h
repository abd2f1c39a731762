// What the reductions share.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t LANES = 64;

__aicore__ inline uint32_t Least(uint32_t a, uint32_t b) { return a < b ? a : b; }
__aicore__ inline uint32_t Padded(uint32_t floats) { return (floats + 7) / 8 * 8; }
__aicore__ inline GlobalTensor<float> Global(GM_ADDR data) {
    GlobalTensor<float> tensor;
    tensor.SetGlobalBuffer((__gm__ float*)data);
    return tensor;
}

__aicore__ inline void Store(GM_ADDR y, uint32_t at, const LocalTensor<float>& from,
                             uint32_t count) {
    SetFlag<HardEvent::V_MTE3>(0), WaitFlag<HardEvent::V_MTE3>(0);
    DataCopyPad(Global(y)[at], from, DataCopyExtParams(1, 4 * count, 0, 0, 0));
}

// Adds the halves of each row until one repeat is left, then reduces that.
__aicore__ inline void SumRows(const LocalTensor<float>& sums, const LocalTensor<float>& tile,
                               uint32_t rows, uint32_t columns) {
    const uint8_t pitch = columns / 8;
    for (uint32_t half = columns / 2; half >= LANES; half /= 2) {
        if (columns / 8 > UINT8_MAX) {
            for (uint32_t at = 0; at < rows * columns; at += columns) {
                Add(tile[at], tile[at], tile[at + half], half);
            }
        } else {
            for (uint32_t at = 0; at < half; at += LANES) {
                Add(tile[at], tile[at], tile[at + half], LANES, rows,
                    {1, 1, 1, pitch, pitch, pitch});
            }
        }
    }
    WholeReduceSum(sums, tile, LANES, rows, 1, 1, columns / 8);
}
