#pragma once
#include "kernel_operator.h"
#include "add_tiling.h"
using namespace AscendC;

constexpr int32_t BUFFER_NUM = 2;

class KernelAdd {
public:
    __aicore__ inline void Init(GM_ADDR x, GM_ADDR y, GM_ADDR z, AddTiling tiling)
    {
        uint32_t blockLength = tiling.totalLength / GetBlockNum();
        uint32_t start = GetBlockIdx() * blockLength;
        tiles = tiling.tileNum * BUFFER_NUM;
        tileLength = blockLength / tiles;
        xGm.SetGlobalBuffer((__gm__ float*)x + start, blockLength);
        yGm.SetGlobalBuffer((__gm__ float*)y + start, blockLength);
        zGm.SetGlobalBuffer((__gm__ float*)z + start, blockLength);
        pipe.InitBuffer(xQueue, BUFFER_NUM, tileLength * sizeof(float));
        pipe.InitBuffer(yQueue, BUFFER_NUM, tileLength * sizeof(float));
        pipe.InitBuffer(zQueue, BUFFER_NUM, tileLength * sizeof(float));
    }

    __aicore__ inline void Process()
    {
        for (uint32_t tile = 0; tile < tiles; tile++) {
            CopyIn(tile);
            Compute();
            CopyOut(tile);
        }
    }

private:
    __aicore__ inline void CopyIn(uint32_t tile)
    {
        LocalTensor<float> xLocal = xQueue.AllocTensor<float>();
        LocalTensor<float> yLocal = yQueue.AllocTensor<float>();
        DataCopy(xLocal, xGm[tile * tileLength], tileLength);
        DataCopy(yLocal, yGm[tile * tileLength], tileLength);
        xQueue.EnQue(xLocal);
        yQueue.EnQue(yLocal);
    }

    __aicore__ inline void Compute()
    {
        LocalTensor<float> xLocal = xQueue.DeQue<float>();
        LocalTensor<float> yLocal = yQueue.DeQue<float>();
        LocalTensor<float> zLocal = zQueue.AllocTensor<float>();
        Add(zLocal, xLocal, yLocal, tileLength);
        zQueue.EnQue(zLocal);
        xQueue.FreeTensor(xLocal);
        yQueue.FreeTensor(yLocal);
    }

    __aicore__ inline void CopyOut(uint32_t tile)
    {
        LocalTensor<float> zLocal = zQueue.DeQue<float>();
        DataCopy(zGm[tile * tileLength], zLocal, tileLength);
        zQueue.FreeTensor(zLocal);
    }

    TPipe pipe;
    TQue<TPosition::VECIN, 1> xQueue, yQueue;
    TQue<TPosition::VECOUT, 1> zQueue;
    GlobalTensor<float> xGm, yGm, zGm;
    uint32_t tiles, tileLength;
};

__global__ __vector__ void add_custom(GM_ADDR x, GM_ADDR y, GM_ADDR z, AddTiling tiling)
{
    KernelAdd op;
    op.Init(x, y, z, tiling);
    op.Process();
}
