#pragma once
#include "buffers.h"
#include "tile.h"

namespace Gemm::Block {

template <class TileShape_, class MatrixA, class MatrixB, class Out, bool BIAS = false>
class BlockMmad {
public:
    using Shape = TileShape_;
    using A = Tile::Operand<MatrixA, Side::A, Shape::M, Shape::K>;
    using B = Tile::Operand<MatrixB, Side::B, Shape::N, Shape::K>;

    __aicore__ inline BlockMmad(GM_ADDR a, GM_ADDR b, GM_ADDR, GM_ADDR c, Extent whole) : problem(whole)
    {
        aGm.SetGlobalBuffer((__gm__ half*)a);
        bGm.SetGlobalBuffer((__gm__ half*)b);
        cGm.SetGlobalBuffer((__gm__ Out*)c);
    }

    // Computes the tile of C whose first element is (row, column).
    __aicore__ inline void operator()(uint64_t row, uint64_t column)
    {
        m = Smaller(Shape::M, problem.m - row);
        n = Smaller(Shape::N, problem.n - column);
        buffers.sums.BeginFill();
        // gap: walk along K with the three functions below, and the flags in buffers.l1 and buffers.l0 | 用下面三个函数以及 buffers.l1、buffers.l0 的同步标志，沿 K 循环
        for (uint32_t k = 0; k < problem.k; k += Shape::K) {
            const uint32_t depth = Smaller(Shape::K, problem.k - k);
            buffers.l1.BeginFill(l1Stage);
            FillL1(row, column, k, depth);
            buffers.l1.EndFill(l1Stage);

            buffers.l1.BeginUse(l1Stage);
            for (uint32_t slice = 0; slice < depth; slice += Shape::K0) {
                const uint32_t sliceDepth = Smaller(Shape::K0, depth - slice);
                buffers.l0.BeginFill(l0Stage);
                FillL0(slice, sliceDepth);
                buffers.l0.EndFill(l0Stage);

                buffers.l0.BeginUse(l0Stage);
                Multiply(sliceDepth, k == 0 && slice == 0);
                buffers.l0.EndUse(l0Stage);
                l0Stage = 1 - l0Stage;
            }
            buffers.l1.EndUse(l1Stage);
            l1Stage = 1 - l1Stage;
        }
        // end gap
        buffers.sums.EndFill();

        buffers.sums.BeginUse();
        Tile::CopyL0CToGm<half>(cGm[row * problem.n + column], buffers.l0C, m, n, problem.n);
        buffers.sums.EndUse();
    }

private:
    // Copies K's range [k, k + depth) into stage l1Stage of L1.
    __aicore__ inline void FillL1(uint64_t row, uint64_t column, uint64_t k, uint32_t depth)
    {
        A::CopyGmToL1(buffers.l1A[l1Stage], aGm[row * problem.k + k], m, depth, problem.k);
        B::CopyGmToL1(buffers.l1B[l1Stage], bGm[k * problem.n + column], n, depth, problem.n);
    }

    // Loads the range [slice, slice + depth) of that stage into stage l0Stage of L0A and L0B.
    __aicore__ inline void FillL0(uint32_t slice, uint32_t depth)
    {
        A::CopyL1ToL0(buffers.l0A[l0Stage], buffers.l1A[l1Stage], m, slice, depth);
        B::CopyL1ToL0(buffers.l0B[l0Stage], buffers.l1B[l1Stage], n, slice, depth);
    }

    __aicore__ inline void Multiply(uint32_t depth, bool fromZero)
    {
        Tile::Mmad<MatrixA>(buffers.l0C, buffers.l0A[l0Stage], buffers.l0B[l0Stage], buffers.biasTable, {m, n, depth},
                            fromZero ? Tile::Start::Zero : Tile::Start::Sum);
    }

    Extent problem;
    GlobalTensor<half> aGm, bGm;
    GlobalTensor<Out> cGm;
    Buffers<Shape, half, false> buffers;
    uint32_t m = 0, n = 0, l1Stage = 0, l0Stage = 0;
};

}  // namespace Gemm::Block
