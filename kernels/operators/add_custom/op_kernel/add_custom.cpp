// z = x + y for any length. DataCopyPad moves a ragged tail without touching bytes past the end.
#include "kernel_operator.h"
#include "add_custom_tiling.h"

using namespace AscendC;

template <typename T>
class KernelAdd {
public:
    __aicore__ inline void Init(GM_ADDR x, GM_ADDR y, GM_ADDR z, const AddCustomTilingData& tiling)
    {
        const uint64_t core = GetBlockIdx();
        const bool isBig = core < tiling.bigCores;
        const uint64_t bigBefore = isBig ? core : tiling.bigCores;
        const uint64_t start = bigBefore * tiling.bigCoreLength + (core - bigBefore) * tiling.smallCoreLength;
        coreLength = Smaller(isBig ? tiling.bigCoreLength : tiling.smallCoreLength, tiling.totalLength - start);
        tileLength = tiling.tileLength;

        xGm.SetGlobalBuffer((__gm__ T*)x + start, coreLength);
        yGm.SetGlobalBuffer((__gm__ T*)y + start, coreLength);
        zGm.SetGlobalBuffer((__gm__ T*)z + start, coreLength);
        pipe.InitBuffer(xQueue, BUFFER_NUM, tileLength * sizeof(T));
        pipe.InitBuffer(yQueue, BUFFER_NUM, tileLength * sizeof(T));
        pipe.InitBuffer(zQueue, BUFFER_NUM, tileLength * sizeof(T));
    }

    __aicore__ inline void Process()
    {
        for (uint64_t offset = 0; offset < coreLength; offset += tileLength) {
            const uint32_t count = Smaller(tileLength, coreLength - offset);
            CopyIn(offset, count);
            Compute(count);
            CopyOut(offset, count);
        }
    }

private:
    __aicore__ static inline uint64_t Smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }

    __aicore__ static inline DataCopyExtParams OneRow(uint32_t count)
    {
        return {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
    }

    __aicore__ inline void CopyIn(uint64_t offset, uint32_t count)
    {
        const DataCopyPadExtParams<T> noPadding{false, 0, 0, 0};
        LocalTensor<T> xLocal = xQueue.AllocTensor<T>();
        LocalTensor<T> yLocal = yQueue.AllocTensor<T>();
        DataCopyPad(xLocal, xGm[offset], OneRow(count), noPadding);
        DataCopyPad(yLocal, yGm[offset], OneRow(count), noPadding);
        xQueue.EnQue(xLocal);
        yQueue.EnQue(yLocal);
    }

    __aicore__ inline void Compute(uint32_t count)
    {
        LocalTensor<T> xLocal = xQueue.DeQue<T>();
        LocalTensor<T> yLocal = yQueue.DeQue<T>();
        LocalTensor<T> zLocal = zQueue.AllocTensor<T>();
        Add(zLocal, xLocal, yLocal, count);
        zQueue.EnQue(zLocal);
        xQueue.FreeTensor(xLocal);
        yQueue.FreeTensor(yLocal);
    }

    __aicore__ inline void CopyOut(uint64_t offset, uint32_t count)
    {
        LocalTensor<T> zLocal = zQueue.DeQue<T>();
        DataCopyPad(zGm[offset], zLocal, OneRow(count));
        zQueue.FreeTensor(zLocal);
    }

    TPipe pipe;
    TQue<TPosition::VECIN, 1> xQueue, yQueue;
    TQue<TPosition::VECOUT, 1> zQueue;
    GlobalTensor<T> xGm, yGm, zGm;
    uint64_t coreLength;
    uint32_t tileLength;
};

extern "C" __global__ __aicore__ void add_custom(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR workspace, GM_ADDR tiling)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    REGISTER_TILING_DEFAULT(AddCustomTilingData);
    GET_TILING_DATA(tilingData, tiling);
    KernelAdd<DTYPE_X> kernel;
    kernel.Init(x, y, z, tilingData);
    kernel.Process();
}
