#include "sub_example.h"

template <uint32_t schMode>
__global__ __aicore__ void sub_example(GM_ADDR x1, GM_ADDR x2, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(SubExampleTilingData);
    GET_TILING_DATA_WITH_STRUCT(SubExampleTilingData, tilingData, tiling);
    KernelSubExample<DTYPE_X1> kernel;
    kernel.Init(x1, x2, y, tilingData);
    kernel.Process();
}
