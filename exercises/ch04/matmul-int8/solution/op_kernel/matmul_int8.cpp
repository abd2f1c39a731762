#define ASCENDC_CUBE_ONLY
#include "kernel_operator.h"
#include "lib/matmul_intf.h"
using namespace AscendC;

extern "C" __global__ __aicore__ void matmul_int8(GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR c, GM_ADDR workspace,
                                                  GM_ADDR tilingGm)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);
    GET_TILING_DATA(tilingData, tilingGm);
    const TCubeTiling& tiling = tilingData.cube;
    TPipe pipe;

    // gap: declare and register the Matmul object, and compute this core's share | 声明并注册 Matmul 对象，算出本核的那一份
    using Input = MatmulType<TPosition::GM, CubeFormat::ND, int8_t>;
    using Output = MatmulType<TPosition::GM, CubeFormat::ND, int32_t>;
    Matmul<Input, Input, Output, Output> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);

    GlobalTensor<int8_t> aGm, bGm;
    GlobalTensor<int32_t> biasGm, cGm;
    aGm.SetGlobalBuffer((__gm__ int8_t*)a);
    bGm.SetGlobalBuffer((__gm__ int8_t*)b);
    biasGm.SetGlobalBuffer((__gm__ int32_t*)bias);
    cGm.SetGlobalBuffer((__gm__ int32_t*)c);

    const int64_t sharesDown = (tiling.M + tiling.singleCoreM - 1) / tiling.singleCoreM;
    const int64_t row = GetBlockIdx() % sharesDown * tiling.singleCoreM;
    const int64_t col = GetBlockIdx() / sharesDown * tiling.singleCoreN;
    const int64_t rowsLeft = tiling.M - row, colsLeft = tiling.N - col;
    mm.SetTail(rowsLeft < tiling.singleCoreM ? rowsLeft : tiling.singleCoreM,
               colsLeft < tiling.singleCoreN ? colsLeft : tiling.singleCoreN);
    mm.SetTensorA(aGm[row * tiling.Ka]);
    mm.SetTensorB(bGm[col]);
    mm.SetBias(biasGm[col]);
    mm.IterateAll(cGm[row * tiling.N + col]);
    mm.End();
    // end gap
}
