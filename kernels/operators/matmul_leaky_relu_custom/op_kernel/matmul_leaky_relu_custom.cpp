// c = LeakyRelu(a b + bias). The cube core computes one base block at a time, and the vector core
// that asked for it finishes the block in UB.
#include "kernel_operator.h"
#include "lib/matmul_intf.h"
#include "matmul_leaky_relu_custom_tiling.h"

using namespace AscendC;

using Input = MatmulType<TPosition::GM, CubeFormat::ND, half>;
using Bias = MatmulType<TPosition::GM, CubeFormat::ND, float>;
using Block = MatmulType<TPosition::VECIN, CubeFormat::ND, float>;

extern "C" __global__ __aicore__ void matmul_leaky_relu_custom(GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR c,
                                                               GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(MatmulLeakyReluCustomTilingData);
    GET_TILING_DATA(tilingData, tiling);
    const TCubeTiling& cube = tilingData.cube;
    TPipe pipe;
    Matmul<Input, Input, Block, Bias> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &cube);
    if (GetBlockIdx() >= cube.usedCoreNum) {
        return;
    }

    const int64_t row = GetBlockIdx() * cube.singleCoreM;
    GlobalTensor<half> aGm, bGm;
    GlobalTensor<float> biasGm, cGm;
    aGm.SetGlobalBuffer((__gm__ half*)a + row * cube.Ka);
    bGm.SetGlobalBuffer((__gm__ half*)b);
    biasGm.SetGlobalBuffer((__gm__ float*)bias);
    cGm.SetGlobalBuffer((__gm__ float*)c + row * cube.N);
    mm.SetTensorA(aGm);
    mm.SetTensorB(bGm);
    mm.SetBias(biasGm);

    const int32_t blockSize = cube.baseM * cube.baseN;
    TQue<TPosition::VECOUT, 1> outQueue;
    pipe.InitBuffer(outQueue, 1, blockSize * sizeof(float));

    // A block's rows are packed in UB and N apart in c. Lengths and gaps count 32 bytes.
    DataCopyParams rows;
    rows.blockCount = cube.baseM;
    rows.blockLen = cube.baseN * sizeof(float) / 32;
    rows.srcStride = 0;
    rows.dstStride = (cube.N - cube.baseN) * sizeof(float) / 32;

    const int64_t blocksDown = cube.singleCoreM / cube.baseM;
    for (int64_t j = 0; mm.Iterate<true>(); ++j) {
        LocalTensor<float> block = outQueue.AllocTensor<float>();
        mm.GetTensorC<true>(block, 0, true);
        LeakyRelu(block, block, tilingData.alpha, blockSize);
        outQueue.EnQue(block);

        block = outQueue.DeQue<float>();
        DataCopy(cGm[j % blocksDown * cube.baseM * cube.N + j / blocksDown * cube.baseN], block, rows);
        outQueue.FreeTensor(block);
    }
    mm.End();
}
