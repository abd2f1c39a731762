#pragma once
#include "kernel_operator.h"
using namespace AscendC;

constexpr uint32_t TILE_LENGTH = 256;

__global__ __vector__ void sigmoid_custom(GM_ADDR x, GM_ADDR y, uint32_t n)
{
    uint32_t blockLength = n / GetBlockNum();
    uint32_t start = GetBlockIdx() * blockLength;
    GlobalTensor<float> xGm, yGm;
    xGm.SetGlobalBuffer((__gm__ float*)x + start, blockLength);
    yGm.SetGlobalBuffer((__gm__ float*)y + start, blockLength);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> xQueue;
    TQue<TPosition::VECOUT, 1> yQueue;
    TBuf<TPosition::VECCALC> onesBuffer;
    pipe.InitBuffer(xQueue, 2, TILE_LENGTH * sizeof(float));
    pipe.InitBuffer(yQueue, 2, TILE_LENGTH * sizeof(float));
    pipe.InitBuffer(onesBuffer, TILE_LENGTH * sizeof(float));
    LocalTensor<float> ones = onesBuffer.Get<float>();
    Duplicate(ones, 1.0f, TILE_LENGTH);

    for (uint32_t offset = 0; offset < blockLength; offset += TILE_LENGTH) {
        LocalTensor<float> xLocal = xQueue.AllocTensor<float>();
        DataCopy(xLocal, xGm[offset], TILE_LENGTH);
        xQueue.EnQue(xLocal);

        xLocal = xQueue.DeQue<float>();
        LocalTensor<float> yLocal = yQueue.AllocTensor<float>();
        Muls(yLocal, xLocal, -1.0f, TILE_LENGTH);
        Exp(yLocal, yLocal, TILE_LENGTH);
        Adds(yLocal, yLocal, 1.0f, TILE_LENGTH);
        Div(yLocal, ones, yLocal, TILE_LENGTH);
        yQueue.EnQue(yLocal);
        xQueue.FreeTensor(xLocal);

        yLocal = yQueue.DeQue<float>();
        DataCopy(yGm[offset], yLocal, TILE_LENGTH);
        yQueue.FreeTensor(yLocal);
    }
}
