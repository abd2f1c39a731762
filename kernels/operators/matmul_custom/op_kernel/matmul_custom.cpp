// c = a b + bias on the cube cores alone, for any shape. The tiling key picks the types.
#define ASCENDC_CUBE_ONLY
#include "kernel_operator.h"
#include "lib/matmul_intf.h"

using namespace AscendC;

__aicore__ inline int64_t Smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

template <typename In, typename Out>
__aicore__ inline void Multiply(GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR c, const MatmulCustomTilingData& tiling)
{
    using Input = MatmulType<TPosition::GM, CubeFormat::ND, In>;
    using Output = MatmulType<TPosition::GM, CubeFormat::ND, Out>;
    const TCubeTiling& cube = tiling.cube;
    TPipe pipe;
    Matmul<Input, Input, Output, Output> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &cube);

    GlobalTensor<In> aGm, bGm;
    GlobalTensor<Out> biasGm, cGm;
    aGm.SetGlobalBuffer((__gm__ In*)a);
    bGm.SetGlobalBuffer((__gm__ In*)b);
    biasGm.SetGlobalBuffer((__gm__ Out*)bias);
    cGm.SetGlobalBuffer((__gm__ Out*)c);

    const int64_t row = GetBlockIdx() % tiling.sharesDown * cube.singleCoreM;
    const int64_t col = GetBlockIdx() / tiling.sharesDown * cube.singleCoreN;
    mm.SetTail(Smaller(cube.singleCoreM, cube.M - row), Smaller(cube.singleCoreN, cube.N - col));
    mm.SetTensorA(aGm[row * cube.Ka]);
    mm.SetTensorB(bGm[col]);
    mm.SetBias(biasGm[col]);
    mm.IterateAll(cGm[row * cube.N + col]);
    mm.End();
}

extern "C" __global__ __aicore__ void matmul_custom(GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR c, GM_ADDR workspace,
                                                    GM_ADDR tiling)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);
    GET_TILING_DATA(tilingData, tiling);
    if (TILING_KEY_IS(1)) {
        Multiply<half, float>(a, b, bias, c, tilingData);
    } else if (TILING_KEY_IS(2)) {
        Multiply<int8_t, int32_t>(a, b, bias, c, tilingData);
    }
}
