#ifndef ABS_EXAMPLE_H
#define ABS_EXAMPLE_H

#include "kernel_operator.h"
#include "abs_example_tiling_data.h"
#include "abs_example_tiling_key.h"

template <typename T>
class KernelAbsExample {
public:
    __aicore__ inline void Init(GM_ADDR x, GM_ADDR y, const AbsExampleTilingData& tiling)
    {
        totalLength = tiling.totalLength;
        tileLength = tiling.tileLength;
        xGm.SetGlobalBuffer((__gm__ T*)x, totalLength);
        yGm.SetGlobalBuffer((__gm__ T*)y, totalLength);
        pipe.InitBuffer(xQueue, 2, tileLength * sizeof(T));
        pipe.InitBuffer(yQueue, 2, tileLength * sizeof(T));
    }

    __aicore__ inline void Process()
    {
        using namespace AscendC;
        for (int64_t first = GetBlockIdx() * tileLength; first < totalLength; first += GetBlockNum() * tileLength) {
            const uint32_t count = totalLength - first < tileLength ? totalLength - first : tileLength;
            const DataCopyExtParams oneRow{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
            LocalTensor<T> xLocal = xQueue.AllocTensor<T>();
            DataCopyPad(xLocal, xGm[first], oneRow, DataCopyPadExtParams<T>{false, 0, 0, 0});
            xQueue.EnQue(xLocal);

            xLocal = xQueue.DeQue<T>();
            LocalTensor<T> yLocal = yQueue.AllocTensor<T>();
            Abs(yLocal, xLocal, count);
            yQueue.EnQue(yLocal);
            xQueue.FreeTensor(xLocal);

            yLocal = yQueue.DeQue<T>();
            DataCopyPad(yGm[first], yLocal, oneRow);
            yQueue.FreeTensor(yLocal);
        }
    }

private:
    AscendC::TPipe pipe;
    AscendC::TQue<AscendC::TPosition::VECIN, 1> xQueue;
    AscendC::TQue<AscendC::TPosition::VECOUT, 1> yQueue;
    AscendC::GlobalTensor<T> xGm, yGm;
    int64_t totalLength, tileLength;
};

#endif
