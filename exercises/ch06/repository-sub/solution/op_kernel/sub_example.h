#ifndef SUB_EXAMPLE_H
#define SUB_EXAMPLE_H

#include "kernel_operator.h"
#include "sub_example_tiling_data.h"
#include "sub_example_tiling_key.h"

template <typename T>
class KernelSubExample {
public:
    __aicore__ inline void Init(GM_ADDR x1, GM_ADDR x2, GM_ADDR y, const SubExampleTilingData& tiling)
    {
        totalLength = tiling.totalLength;
        tileLength = tiling.tileLength;
        x1Gm.SetGlobalBuffer((__gm__ T*)x1, totalLength);
        x2Gm.SetGlobalBuffer((__gm__ T*)x2, totalLength);
        yGm.SetGlobalBuffer((__gm__ T*)y, totalLength);
        pipe.InitBuffer(x1Queue, 2, tileLength * sizeof(T));
        pipe.InitBuffer(x2Queue, 2, tileLength * sizeof(T));
        pipe.InitBuffer(yQueue, 2, tileLength * sizeof(T));
    }

    __aicore__ inline void Process()
    {
        using namespace AscendC;
        for (int64_t first = GetBlockIdx() * tileLength; first < totalLength; first += GetBlockNum() * tileLength) {
            const uint32_t count = totalLength - first < tileLength ? totalLength - first : tileLength;
            const DataCopyExtParams oneRow{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
            LocalTensor<T> x1Local = x1Queue.AllocTensor<T>();
            LocalTensor<T> x2Local = x2Queue.AllocTensor<T>();
            DataCopyPad(x1Local, x1Gm[first], oneRow, DataCopyPadExtParams<T>{false, 0, 0, 0});
            DataCopyPad(x2Local, x2Gm[first], oneRow, DataCopyPadExtParams<T>{false, 0, 0, 0});
            x1Queue.EnQue(x1Local);
            x2Queue.EnQue(x2Local);

            x1Local = x1Queue.DeQue<T>();
            x2Local = x2Queue.DeQue<T>();
            LocalTensor<T> yLocal = yQueue.AllocTensor<T>();
            // gap: compute y = x1 - x2 | 计算 y = x1 - x2
            Sub(yLocal, x1Local, x2Local, count);
            // end gap
            yQueue.EnQue(yLocal);
            x1Queue.FreeTensor(x1Local);
            x2Queue.FreeTensor(x2Local);

            yLocal = yQueue.DeQue<T>();
            DataCopyPad(yGm[first], yLocal, oneRow);
            yQueue.FreeTensor(yLocal);
        }
    }

private:
    AscendC::TPipe pipe;
    AscendC::TQue<AscendC::TPosition::VECIN, 1> x1Queue, x2Queue;
    AscendC::TQue<AscendC::TPosition::VECOUT, 1> yQueue;
    AscendC::GlobalTensor<T> x1Gm, x2Gm, yGm;
    int64_t totalLength, tileLength;
};

#endif
