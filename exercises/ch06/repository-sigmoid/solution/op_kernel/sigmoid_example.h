#ifndef SIGMOID_EXAMPLE_H
#define SIGMOID_EXAMPLE_H

#include "kernel_operator.h"
#include "sigmoid_example_tiling_data.h"
#include "sigmoid_example_tiling_key.h"

template <typename T>
class KernelSigmoidExample {
public:
    __aicore__ inline void Init(GM_ADDR x, GM_ADDR y, const SigmoidExampleTilingData& tiling)
    {
        // gap: set up the tensors and the buffers | 设置张量并申请缓冲区
        totalLength = tiling.totalLength;
        tileLength = tiling.tileLength;
        xGm.SetGlobalBuffer((__gm__ T*)x, totalLength);
        yGm.SetGlobalBuffer((__gm__ T*)y, totalLength);
        pipe.InitBuffer(xQueue, 2, tileLength * sizeof(T));
        pipe.InitBuffer(yQueue, 2, tileLength * sizeof(T));
        // end gap
    }

    __aicore__ inline void Process()
    {
        // gap: copy in, compute and copy out, tile by tile | 逐块搬入、计算、搬出
        using namespace AscendC;
        for (int64_t first = GetBlockIdx() * tileLength; first < totalLength; first += GetBlockNum() * tileLength) {
            const uint32_t count = totalLength - first < tileLength ? totalLength - first : tileLength;
            const DataCopyExtParams oneRow{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
            LocalTensor<T> xLocal = xQueue.AllocTensor<T>();
            DataCopyPad(xLocal, xGm[first], oneRow, DataCopyPadExtParams<T>{false, 0, 0, 0});
            xQueue.EnQue(xLocal);

            xLocal = xQueue.DeQue<T>();
            LocalTensor<T> yLocal = yQueue.AllocTensor<T>();
            Muls(xLocal, xLocal, T(-1), count);
            Exp(xLocal, xLocal, count);
            Adds(xLocal, xLocal, T(1), count);
            Duplicate(yLocal, T(1), count);
            Div(yLocal, yLocal, xLocal, count);
            yQueue.EnQue(yLocal);
            xQueue.FreeTensor(xLocal);

            yLocal = yQueue.DeQue<T>();
            DataCopyPad(yGm[first], yLocal, oneRow);
            yQueue.FreeTensor(yLocal);
        }
        // end gap
    }

private:
    AscendC::TPipe pipe;
    AscendC::TQue<AscendC::TPosition::VECIN, 1> xQueue;
    AscendC::TQue<AscendC::TPosition::VECOUT, 1> yQueue;
    AscendC::GlobalTensor<T> xGm, yGm;
    int64_t totalLength, tileLength;
};

#endif
