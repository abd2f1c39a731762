#include "abs_example.h"

template <uint32_t schMode>
__global__ __aicore__ void abs_example(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(AbsExampleTilingData);
    GET_TILING_DATA_WITH_STRUCT(AbsExampleTilingData, tilingData, tiling);
    // gap
    // starter: KernelAbsExample<float> kernel;
    KernelAbsExample<std::conditional_t<schMode == ABS_MODE_FLOAT, float, half>> kernel;
    // end gap
    kernel.Init(x, y, tilingData);
    kernel.Process();
}
