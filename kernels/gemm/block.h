// The Block layer: one core computes one tile of C, walking along K. Four pipes work at once:
// MTE2 fills L1, MTE1 fills L0A and L0B, M multiplies, and FIX writes the sums out.
#pragma once

#include "buffers.h"
#include "tile.h"
#include "types.h"

namespace Gemm::Block {

template <class TileShape_, class MatrixA, class MatrixB, class ElementC, bool BIAS = false>
class BlockMmad {
public:
    using Shape = TileShape_;
    using In = typename MatrixA::Element;
    using Sum = typename Accumulator<In>::Type;
    using Out = ElementC;
    using A = Tile::Operand<MatrixA, Side::A, Shape::M, Shape::K>;
    using B = Tile::Operand<MatrixB, Side::B, Shape::N, Shape::K>;
    static constexpr bool HAS_BIAS = BIAS;

    __aicore__ inline BlockMmad(GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR c, Extent problem) : problem_(problem)
    {
        a_.SetGlobalBuffer(reinterpret_cast<__gm__ In*>(a));
        b_.SetGlobalBuffer(reinterpret_cast<__gm__ In*>(b));
        c_.SetGlobalBuffer(reinterpret_cast<__gm__ Out*>(c));
        if constexpr (HAS_BIAS) bias_.SetGlobalBuffer(reinterpret_cast<__gm__ Sum*>(bias));
    }

    // Computes the tile of C whose first element is (row, column).
    __aicore__ inline void operator()(uint32_t row, uint32_t column)
    {
        const uint32_t m = Smaller(Shape::M, problem_.m - row);
        const uint32_t n = Smaller(Shape::N, problem_.n - column);
        if constexpr (HAS_BIAS) LoadBias(column, n);

        buffers_.sums.BeginFill();
        FillL1(l1Stage_, row, column, 0, m, n);
        for (uint32_t k = 0; k < problem_.k; k += Shape::K) {
            // Ask for the next tiles first, so that they travel while these are multiplied.
            const uint32_t next = (l1Stage_ + 1) % STAGES;
            if (k + Shape::K < problem_.k) FillL1(next, row, column, k + Shape::K, m, n);
            MultiplyL1({m, n, Smaller(Shape::K, problem_.k - k)}, k == 0);
            l1Stage_ = next;
        }
        buffers_.sums.EndFill();
        if constexpr (HAS_BIAS) buffers_.bias.EndUse();

        buffers_.sums.BeginUse();
        Tile::CopyL0CToGm<In>(c_[uint64_t{row} * problem_.n + column], buffers_.l0C, m, n, problem_.n);
        buffers_.sums.EndUse();
    }

private:
    __aicore__ inline void FillL1(uint32_t stage, uint32_t row, uint32_t column, uint32_t k, uint32_t m, uint32_t n)
    {
        const uint32_t depth = Smaller(Shape::K, problem_.k - k);
        buffers_.l1.BeginFill(stage);
        A::CopyGmToL1(buffers_.l1A[stage], a_[A::Offset(row, k, problem_.m, problem_.k)], m, depth,
                      A::K_CONTIGUOUS ? problem_.k : problem_.m);
        B::CopyGmToL1(buffers_.l1B[stage], b_[B::Offset(column, k, problem_.n, problem_.k)], n, depth,
                      B::K_CONTIGUOUS ? problem_.k : problem_.n);
        buffers_.l1.EndFill(stage);
    }

    // Adds the product of the current L1 tiles to L0C, one slice of K0 at a time.
    __aicore__ inline void MultiplyL1(Extent size, bool isFirst)
    {
        constexpr Tile::Start FRESH = HAS_BIAS ? Tile::Start::Bias : Tile::Start::Zero;
        buffers_.l1.BeginUse(l1Stage_);
        for (uint32_t k = 0; k < size.k; k += Shape::K0) {
            const uint32_t depth = Smaller(Shape::K0, size.k - k);
            const LocalTensor<In>& l0A = buffers_.l0A[l0Stage_];
            const LocalTensor<In>& l0B = buffers_.l0B[l0Stage_];

            buffers_.l0.BeginFill(l0Stage_);
            A::CopyL1ToL0(l0A, buffers_.l1A[l1Stage_], size.m, k, depth);
            B::CopyL1ToL0(l0B, buffers_.l1B[l1Stage_], size.n, k, depth);
            buffers_.l0.EndFill(l0Stage_);

            buffers_.l0.BeginUse(l0Stage_);
            Tile::Mmad<MatrixA>(buffers_.l0C, l0A, l0B, buffers_.biasTable, {size.m, size.n, depth},
                                isFirst && k == 0 ? FRESH : Tile::Start::Sum);
            buffers_.l0.EndUse(l0Stage_);
            l0Stage_ = (l0Stage_ + 1) % STAGES;
        }
        buffers_.l1.EndUse(l1Stage_);
    }

    // The bias goes through L1 to the bias table, where the first Mmad reads it.
    __aicore__ inline void LoadBias(uint32_t column, uint32_t n)
    {
        buffers_.stagedBias.BeginFill();
        Tile::CopyBiasGmToL1(buffers_.l1Bias, bias_[column], n);
        buffers_.stagedBias.EndFill();

        buffers_.stagedBias.BeginUse();
        buffers_.bias.BeginFill();
        Tile::CopyBiasL1ToTable(buffers_.biasTable, buffers_.l1Bias, n);
        buffers_.bias.EndFill();
        buffers_.stagedBias.EndUse();
        buffers_.bias.BeginUse();
    }

    Extent problem_;
    GlobalTensor<In> a_, b_;
    GlobalTensor<Sum> bias_;
    GlobalTensor<Out> c_;
    Buffers<Shape, In, HAS_BIAS> buffers_;
    uint32_t l1Stage_ = 0, l0Stage_ = 0;
};

}  // namespace Gemm::Block
