// y = max(x, min) for any length.
#include "kernel_operator.h"
#include "clamp_custom_tiling.h"
#include "clamp_custom_tiling_key.h"
using namespace AscendC;

template <typename T>
__aicore__ inline void ClampTile(LocalTensor<T> y, LocalTensor<T> x, TBuf<TPosition::VECCALC>& scratch, float min,
                                 uint32_t count)
{
    if constexpr (IsSameType<T, bfloat16_t>::value) {
        LocalTensor<float> wide = scratch.Get<float>();
        Cast(wide, x, RoundMode::CAST_NONE, count);
        Maxs(wide, wide, min, count);
        Cast(y, wide, RoundMode::CAST_RINT, count);
    } else {
        Maxs(y, x, static_cast<T>(min), count);
    }
}

template <typename T>
__global__ __aicore__ void clamp_custom(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    REGISTER_TILING_DEFAULT(ClampCustomTilingData);
    GET_TILING_DATA(plan, tiling);
    GlobalTensor<T> xGm, yGm;
    xGm.SetGlobalBuffer((__gm__ T*)x, plan.totalLength);
    yGm.SetGlobalBuffer((__gm__ T*)y, plan.totalLength);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> xQueue;
    TQue<TPosition::VECOUT, 1> yQueue;
    TBuf<TPosition::VECCALC> scratch;
    pipe.InitBuffer(xQueue, 2, plan.tileLength * sizeof(T));
    pipe.InitBuffer(yQueue, 2, plan.tileLength * sizeof(T));
    if constexpr (IsSameType<T, bfloat16_t>::value) {
        pipe.InitBuffer(scratch, plan.tileLength * sizeof(float));
    }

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
        ClampTile(yLocal, xLocal, scratch, plan.min, count);
        yQueue.EnQue(yLocal);
        xQueue.FreeTensor(xLocal);

        yLocal = yQueue.DeQue<T>();
        DataCopyPad(yGm[offset], yLocal, oneRow);
        yQueue.FreeTensor(yLocal);
    }
}
