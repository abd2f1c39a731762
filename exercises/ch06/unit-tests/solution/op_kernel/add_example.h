#ifndef ADD_EXAMPLE_H
#define ADD_EXAMPLE_H

#include "kernel_operator.h"
#include "add_example_tiling_data.h"
#include "add_example_tiling_key.h"

template <typename T>
class KernelAddExample {
public:
    __aicore__ inline void Init(GM_ADDR x1, GM_ADDR x2, GM_ADDR y, const AddExampleTilingData& tiling)
    {
        const int64_t coreLength = tiling.totalLength / CORE_NUM;
        const int64_t start = coreLength * AscendC::GetBlockIdx();
        tileNum = tiling.tileNum;
        tileLength = coreLength / tileNum;
        x1Gm.SetGlobalBuffer((__gm__ T*)x1 + start, coreLength);
        x2Gm.SetGlobalBuffer((__gm__ T*)x2 + start, coreLength);
        yGm.SetGlobalBuffer((__gm__ T*)y + start, coreLength);
        pipe.InitBuffer(x1Queue, 2, tileLength * sizeof(T));
        pipe.InitBuffer(x2Queue, 2, tileLength * sizeof(T));
        pipe.InitBuffer(yQueue, 2, tileLength * sizeof(T));
    }

    __aicore__ inline void Process()
    {
        for (int64_t tile = 0; tile < tileNum; ++tile) {
            CopyIn(tile * tileLength);
            Compute();
            CopyOut(tile * tileLength);
        }
    }

private:
    __aicore__ inline void CopyIn(int64_t offset)
    {
        AscendC::LocalTensor<T> x1Local = x1Queue.AllocTensor<T>();
        AscendC::LocalTensor<T> x2Local = x2Queue.AllocTensor<T>();
        AscendC::DataCopy(x1Local, x1Gm[offset], tileLength);
        AscendC::DataCopy(x2Local, x2Gm[offset], tileLength);
        x1Queue.EnQue(x1Local);
        x2Queue.EnQue(x2Local);
    }

    __aicore__ inline void Compute()
    {
        AscendC::LocalTensor<T> x1Local = x1Queue.DeQue<T>();
        AscendC::LocalTensor<T> x2Local = x2Queue.DeQue<T>();
        AscendC::LocalTensor<T> yLocal = yQueue.AllocTensor<T>();
        AscendC::Add(yLocal, x1Local, x2Local, tileLength);
        yQueue.EnQue(yLocal);
        x1Queue.FreeTensor(x1Local);
        x2Queue.FreeTensor(x2Local);
    }

    __aicore__ inline void CopyOut(int64_t offset)
    {
        AscendC::LocalTensor<T> yLocal = yQueue.DeQue<T>();
        AscendC::DataCopy(yGm[offset], yLocal, tileLength);
        yQueue.FreeTensor(yLocal);
    }

    AscendC::TPipe pipe;
    AscendC::TQue<AscendC::TPosition::VECIN, 1> x1Queue, x2Queue;
    AscendC::TQue<AscendC::TPosition::VECOUT, 1> yQueue;
    AscendC::GlobalTensor<T> x1Gm, x2Gm, yGm;
    int64_t tileNum;
    uint32_t tileLength;
};

#endif
