#include "arange_example.h"

template <uint32_t schMode>
__global__ __aicore__ void arange_example(GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(ArangeExampleTilingData);
    GET_TILING_DATA_WITH_STRUCT(ArangeExampleTilingData, tilingData, tiling);
    KernelArangeExample kernel;
    kernel.Init(y, tilingData);
    kernel.Process();
}
