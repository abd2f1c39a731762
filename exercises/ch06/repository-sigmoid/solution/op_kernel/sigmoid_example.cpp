#include "sigmoid_example.h"

template <uint32_t schMode>
__global__ __aicore__ void sigmoid_example(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(SigmoidExampleTilingData);
    GET_TILING_DATA_WITH_STRUCT(SigmoidExampleTilingData, tilingData, tiling);
    KernelSigmoidExample<DTYPE_X> kernel;
    kernel.Init(x, y, tilingData);
    kernel.Process();
}
