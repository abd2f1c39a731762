#include "kernel_operator.h"
#include "abs_tiling.h"
using namespace AscendC;

__global__ __vector__ void abs_custom(GM_ADDR x, GM_ADDR y, AbsTiling tiling)
{
    // gap: the whole kernel (about 22 lines) | 完整的核函数（约 22 行）
    uint32_t start = GetBlockIdx() * tiling.blockLength;
    GlobalTensor<half> xGm, yGm;
    xGm.SetGlobalBuffer((__gm__ half*)x + start, tiling.blockLength);
    yGm.SetGlobalBuffer((__gm__ half*)y + start, tiling.blockLength);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> xQueue;
    TQue<TPosition::VECOUT, 1> yQueue;
    pipe.InitBuffer(xQueue, 2, tiling.tileLength * sizeof(half));
    pipe.InitBuffer(yQueue, 2, tiling.tileLength * sizeof(half));

    for (uint32_t offset = 0; offset < tiling.blockLength; offset += tiling.tileLength) {
        LocalTensor<half> xLocal = xQueue.AllocTensor<half>();
        DataCopy(xLocal, xGm[offset], tiling.tileLength);
        xQueue.EnQue(xLocal);

        xLocal = xQueue.DeQue<half>();
        LocalTensor<half> yLocal = yQueue.AllocTensor<half>();
        Abs(yLocal, xLocal, tiling.tileLength);
        yQueue.EnQue(yLocal);
        xQueue.FreeTensor(xLocal);

        yLocal = yQueue.DeQue<half>();
        DataCopy(yGm[offset], yLocal, tiling.tileLength);
        yQueue.FreeTensor(yLocal);
    }
    // end gap
}
