#include "kernel_operator.h"
#include "sub_custom_tiling.h"
using namespace AscendC;
using T = DTYPE_X;

extern "C" __global__ __aicore__ void sub_custom(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR workspace, GM_ADDR tiling)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    REGISTER_TILING_DEFAULT(SubCustomTilingData);
    GET_TILING_DATA(plan, tiling);
    // gap: find this core's range, and subtract it (about 35 lines) | 算出本核的范围并做减法（约 35 行）
    GlobalTensor<T> xGm, yGm, zGm;
    xGm.SetGlobalBuffer((__gm__ T*)x, plan.totalLength);
    yGm.SetGlobalBuffer((__gm__ T*)y, plan.totalLength);
    zGm.SetGlobalBuffer((__gm__ T*)z, plan.totalLength);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> xQueue, yQueue;
    TQue<TPosition::VECOUT, 1> zQueue;
    pipe.InitBuffer(xQueue, 2, plan.tileLength * sizeof(T));
    pipe.InitBuffer(yQueue, 2, plan.tileLength * sizeof(T));
    pipe.InitBuffer(zQueue, 2, plan.tileLength * sizeof(T));

    uint32_t core = GetBlockIdx();
    uint32_t bigBefore = core < plan.bigCores ? core : plan.bigCores;
    uint32_t start = bigBefore * plan.bigCoreLength + (core - bigBefore) * plan.smallCoreLength;
    uint32_t end = start + (core < plan.bigCores ? plan.bigCoreLength : plan.smallCoreLength);
    end = end < plan.totalLength ? end : plan.totalLength;
    for (uint32_t offset = start; offset < end; offset += plan.tileLength) {
        uint32_t count = end - offset < plan.tileLength ? end - offset : plan.tileLength;
        DataCopyExtParams oneRow{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
        LocalTensor<T> xLocal = xQueue.AllocTensor<T>();
        DataCopyPad(xLocal, xGm[offset], oneRow, DataCopyPadExtParams<T>{false, 0, 0, 0});
        xQueue.EnQue(xLocal);
        LocalTensor<T> yLocal = yQueue.AllocTensor<T>();
        DataCopyPad(yLocal, yGm[offset], oneRow, DataCopyPadExtParams<T>{false, 0, 0, 0});
        yQueue.EnQue(yLocal);

        xLocal = xQueue.DeQue<T>();
        yLocal = yQueue.DeQue<T>();
        LocalTensor<T> zLocal = zQueue.AllocTensor<T>();
        Sub(zLocal, xLocal, yLocal, count);
        zQueue.EnQue(zLocal);
        xQueue.FreeTensor(xLocal);
        yQueue.FreeTensor(yLocal);

        zLocal = zQueue.DeQue<T>();
        DataCopyPad(zGm[offset], zLocal, oneRow);
        zQueue.FreeTensor(zLocal);
    }
    // end gap
}
