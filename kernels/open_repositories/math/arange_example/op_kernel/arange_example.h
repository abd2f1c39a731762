#ifndef ARANGE_EXAMPLE_H
#define ARANGE_EXAMPLE_H

#include "kernel_operator.h"
#include "arange_example_tiling_data.h"
#include "arange_example_tiling_key.h"

// y[i] = start + i * step. The blocks take the tiles in turn.
class KernelArangeExample {
public:
    __aicore__ inline void Init(GM_ADDR y, const ArangeExampleTilingData& tiling)
    {
        plan = tiling;
        yGm.SetGlobalBuffer((__gm__ float*)y, plan.totalLength);
        pipe.InitBuffer(yQueue, 2, TILE_LENGTH * sizeof(float));
    }

    __aicore__ inline void Process()
    {
        const int64_t stride = AscendC::GetBlockNum() * TILE_LENGTH;
        for (int64_t first = AscendC::GetBlockIdx() * TILE_LENGTH; first < plan.totalLength; first += stride) {
            const int64_t left = plan.totalLength - first;
            const uint32_t count = left < TILE_LENGTH ? left : TILE_LENGTH;
            AscendC::LocalTensor<float> yLocal = yQueue.AllocTensor<float>();
            AscendC::CreateVecIndex(yLocal, static_cast<float>(first), count);
            AscendC::Muls(yLocal, yLocal, plan.step, count);
            AscendC::Adds(yLocal, yLocal, plan.start, count);
            yQueue.EnQue(yLocal);

            yLocal = yQueue.DeQue<float>();
            const AscendC::DataCopyExtParams oneRow{1, static_cast<uint32_t>(count * sizeof(float)), 0, 0, 0};
            AscendC::DataCopyPad(yGm[first], yLocal, oneRow);
            yQueue.FreeTensor(yLocal);
        }
    }

private:
    AscendC::TPipe pipe;
    AscendC::TQue<AscendC::TPosition::VECOUT, 1> yQueue;
    AscendC::GlobalTensor<float> yGm;
    ArangeExampleTilingData plan;
};

#endif
