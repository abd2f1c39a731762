#include "kernel_operator.h"
#include "sigmoid_custom_tiling.h"
using namespace AscendC;
using T = DTYPE_X;

extern "C" __global__ __aicore__ void sigmoid_custom(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    REGISTER_TILING_DEFAULT(SigmoidCustomTilingData);
    GET_TILING_DATA(plan, tiling);
    // gap: the kernel (about 30 lines) | 核函数（约 30 行）
    GlobalTensor<T> xGm, yGm;
    xGm.SetGlobalBuffer((__gm__ T*)x, plan.totalLength);
    yGm.SetGlobalBuffer((__gm__ T*)y, plan.totalLength);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> xQueue;
    TQue<TPosition::VECOUT, 1> yQueue;
    pipe.InitBuffer(xQueue, 2, plan.tileLength * sizeof(T));
    pipe.InitBuffer(yQueue, 2, plan.tileLength * sizeof(T));
    TBuf<TPosition::VECCALC> scratch;
    pipe.InitBuffer(scratch, plan.tileLength * sizeof(T));

    uint32_t start = GetBlockIdx() * plan.blockLength;
    uint32_t end = plan.totalLength - start < plan.blockLength ? plan.totalLength : start + plan.blockLength;
    for (uint32_t offset = start; offset < end; offset += plan.tileLength) {
        uint32_t count = end - offset < plan.tileLength ? end - offset : plan.tileLength;
        DataCopyExtParams oneRow{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
        LocalTensor<T> xLocal = xQueue.AllocTensor<T>();
        DataCopyPad(xLocal, xGm[offset], oneRow, DataCopyPadExtParams<T>{false, 0, 0, 0});
        xQueue.EnQue(xLocal);

        xLocal = xQueue.DeQue<T>();
        LocalTensor<T> yLocal = yQueue.AllocTensor<T>();
        Sigmoid(yLocal, xLocal, scratch.Get<uint8_t>(), count);
        yQueue.EnQue(yLocal);
        xQueue.FreeTensor(xLocal);

        yLocal = yQueue.DeQue<T>();
        DataCopyPad(yGm[offset], yLocal, oneRow);
        yQueue.FreeTensor(yLocal);
    }
    // end gap
}
