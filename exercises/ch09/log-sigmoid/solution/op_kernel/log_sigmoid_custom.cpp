#include "kernel_operator.h"
#include "log_sigmoid_custom_tiling.h"
using namespace AscendC;

// gap
// y = min(x, 0) - ln(1 + exp(-|x|)). Overwrites x.
__aicore__ inline void StableLogSigmoid(const LocalTensor<float>& y, const LocalTensor<float>& x, int32_t count)
{
    Abs(y, x, count);
    Muls(y, y, -1.0f, count);
    Exp(y, y, count);
    Adds(y, y, 1.0f, count);
    Ln(y, y, count);
    Mins(x, x, 0.0f, count);
    Sub(y, x, y, count);
}

template <typename T>
class KernelLogSigmoid {
public:
    __aicore__ inline void Init(GM_ADDR x, GM_ADDR y, const LogSigmoidCustomTilingData& tiling)
    {
        const uint64_t start = GetBlockIdx() * tiling.coreLength;
        coreLength = Smaller(tiling.coreLength, tiling.totalLength - start);
        tileLength = tiling.tileLength;
        xGm.SetGlobalBuffer((__gm__ T*)x + start, coreLength);
        yGm.SetGlobalBuffer((__gm__ T*)y + start, coreLength);
        pipe.InitBuffer(xQueue, 2, tileLength * sizeof(T));
        pipe.InitBuffer(yQueue, 2, tileLength * sizeof(T));
        if constexpr (IS_NARROW) {
            pipe.InitBuffer(xWide, tileLength * sizeof(float));
            pipe.InitBuffer(yWide, tileLength * sizeof(float));
        }
    }

    __aicore__ inline void Process()
    {
        for (uint64_t offset = 0; offset < coreLength; offset += tileLength) {
            const uint32_t count = Smaller(tileLength, coreLength - offset);
            const DataCopyExtParams oneRow{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
            LocalTensor<T> xLocal = xQueue.AllocTensor<T>();
            DataCopyPad(xLocal, xGm[offset], oneRow, DataCopyPadExtParams<T>{false, 0, 0, 0});
            xQueue.EnQue(xLocal);

            Compute(count);

            LocalTensor<T> yLocal = yQueue.DeQue<T>();
            DataCopyPad(yGm[offset], yLocal, oneRow);
            yQueue.FreeTensor(yLocal);
        }
    }

private:
    static constexpr bool IS_NARROW = sizeof(T) < sizeof(float);

    __aicore__ static inline uint64_t Smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }

    __aicore__ inline void Compute(uint32_t count)
    {
        LocalTensor<T> xLocal = xQueue.DeQue<T>();
        LocalTensor<T> yLocal = yQueue.AllocTensor<T>();
        if constexpr (IS_NARROW) {
            Cast(xWide.Get<float>(), xLocal, RoundMode::CAST_NONE, count);
            StableLogSigmoid(yWide.Get<float>(), xWide.Get<float>(), count);
            Cast(yLocal, yWide.Get<float>(), RoundMode::CAST_RINT, count);
        } else {
            StableLogSigmoid(yLocal, xLocal, count);
        }
        yQueue.EnQue(yLocal);
        xQueue.FreeTensor(xLocal);
    }

    TPipe pipe;
    TQue<TPosition::VECIN, 1> xQueue;
    TQue<TPosition::VECOUT, 1> yQueue;
    TBuf<TPosition::VECCALC> xWide, yWide;
    GlobalTensor<T> xGm, yGm;
    uint64_t coreLength, tileLength;
};

// end gap
extern "C" __global__ __aicore__ void log_sigmoid_custom(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    REGISTER_TILING_DEFAULT(LogSigmoidCustomTilingData);
    GET_TILING_DATA(tilingData, tiling);
    // gap: compute y; DTYPE_X is the element type of x | 计算 y；DTYPE_X 是 x 的元素类型
    KernelLogSigmoid<DTYPE_X> kernel;
    kernel.Init(x, y, tilingData);
    kernel.Process();
    // end gap
}
