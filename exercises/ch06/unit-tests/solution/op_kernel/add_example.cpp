#include "add_example.h"

template <uint32_t schMode>
__global__ __aicore__ void add_example(GM_ADDR x1, GM_ADDR x2, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(AddExampleTilingData);
    GET_TILING_DATA_WITH_STRUCT(AddExampleTilingData, tilingData, tiling);
    KernelAddExample<std::conditional_t<schMode == ADD_MODE_FLOAT, float, int32_t>> kernel;
    kernel.Init(x1, x2, y, tilingData);
    kernel.Process();
}
