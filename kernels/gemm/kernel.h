// The Kernel layer: deals the tiles of C to the cores, and lets the Block layer compute each.
#pragma once

#include "kernel_operator.h"
#include "types.h"

namespace Gemm::Kernel {

struct Place {
    uint32_t row, column;
};

// Numbers a grid of tiles down a band of BAND rows, then across, turning round at each band's end.
// Cores that run together then share rows of A and columns of B, and find them in the L2 cache.
template <uint32_t BAND>
struct Swizzle {
    __aicore__ static inline Place Find(uint32_t index, uint32_t rows, uint32_t columns)
    {
        const uint32_t band = index / (BAND * columns);
        const uint32_t inBand = index % (BAND * columns);
        const uint32_t height = Smaller(BAND, rows - band * BAND);
        const uint32_t column = inBand / height;
        return {band * BAND + inBand % height, band % 2 == 0 ? column : columns - 1 - column};
    }
};

template <class BlockMmad, class Order = Swizzle<3>>
struct BasicMatmul {
    using Block = BlockMmad;
    using Shape = typename Block::Shape;

    __aicore__ static inline void Run(GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR c, Extent problem)
    {
        const uint32_t rows = CeilDiv(problem.m, Shape::M);
        const uint32_t columns = CeilDiv(problem.n, Shape::N);
        const uint32_t cores = AscendC::GetBlockNum();
        Block block(a, b, bias, c, problem);
        for (uint32_t index = AscendC::GetBlockIdx(); index < rows * columns; index += cores) {
            const Place tile = Order::Find(index, rows, columns);
            block(tile.row * Shape::M, tile.column * Shape::N);
        }
    }
};

}  // namespace Gemm::Kernel
