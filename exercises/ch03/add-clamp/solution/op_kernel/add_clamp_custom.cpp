#include "kernel_operator.h"
#include "add_clamp_custom_tiling.h"
using namespace AscendC;
using T = DTYPE_X;
constexpr uint32_t TILE_LENGTH = 4096;

template <typename U>
__aicore__ inline void AddClamp(LocalTensor<U> z, LocalTensor<U> x, LocalTensor<U> y, LocalTensor<half> scratchA,
                                LocalTensor<half> scratchB, float min, float max, uint32_t count)
{
    // gap: z = clamp(x + y, min, max), where U is float or int8_t (about 12 lines) | z = clamp(x + y, min, max)，U 是 float 或 int8_t（约 12 行）
    if constexpr (IsSameType<U, int8_t>::value) {
        Cast(scratchA, x, RoundMode::CAST_NONE, count);
        Cast(scratchB, y, RoundMode::CAST_NONE, count);
        Add(scratchA, scratchA, scratchB, count);
        Maxs(scratchA, scratchA, static_cast<half>(min), count);
        Mins(scratchA, scratchA, static_cast<half>(max), count);
        Cast(z, scratchA, RoundMode::CAST_RINT, count);
    } else {
        Add(z, x, y, count);
        Maxs(z, z, min, count);
        Mins(z, z, max, count);
    }
    // end gap
}

extern "C" __global__ __aicore__ void add_clamp_custom(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR workspace,
                                                       GM_ADDR tiling)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    REGISTER_TILING_DEFAULT(AddClampCustomTilingData);
    GET_TILING_DATA(plan, tiling);
    GlobalTensor<T> xGm, yGm, zGm;
    xGm.SetGlobalBuffer((__gm__ T*)x, plan.totalLength);
    yGm.SetGlobalBuffer((__gm__ T*)y, plan.totalLength);
    zGm.SetGlobalBuffer((__gm__ T*)z, plan.totalLength);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> xQueue, yQueue;
    TQue<TPosition::VECOUT, 1> zQueue;
    pipe.InitBuffer(xQueue, 2, TILE_LENGTH * sizeof(T));
    pipe.InitBuffer(yQueue, 2, TILE_LENGTH * sizeof(T));
    pipe.InitBuffer(zQueue, 2, TILE_LENGTH * sizeof(T));
    TBuf<TPosition::VECCALC> scratch;
    pipe.InitBuffer(scratch, 2 * TILE_LENGTH * sizeof(half));
    LocalTensor<half> wide = scratch.Get<half>();

    uint32_t start = GetBlockIdx() * plan.blockLength;
    uint32_t end = plan.totalLength - start < plan.blockLength ? plan.totalLength : start + plan.blockLength;
    for (uint32_t offset = start; offset < end; offset += TILE_LENGTH) {
        uint32_t count = end - offset < TILE_LENGTH ? end - offset : TILE_LENGTH;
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
        AddClamp(zLocal, xLocal, yLocal, wide, wide[TILE_LENGTH], plan.min, plan.max, count);
        zQueue.EnQue(zLocal);
        xQueue.FreeTensor(xLocal);
        yQueue.FreeTensor(yLocal);

        zLocal = zQueue.DeQue<T>();
        DataCopyPad(zGm[offset], zLocal, oneRow);
        zQueue.FreeTensor(zLocal);
    }
}
