// What the Block layer stands on: where its tiles lie in each memory, whether they fit, and the
// flags with which one pipe hands a buffer to the next.
#pragma once

#include "kernel_operator.h"
#include "tile.h"
#include "types.h"

namespace Gemm::Block {

using AscendC::GlobalTensor;
using AscendC::HardEvent;
using AscendC::LocalTensor;
using AscendC::TPosition;

// Ping and pong: one stage is filled while the other is used.
constexpr uint32_t STAGES = 2;

// Orders the pipe that fills COUNT buffers with the pipe that uses them.
template <HardEvent FILLED, HardEvent FREED, uint32_t COUNT, uint32_t FIRST_EVENT = 0>
struct Handover {
    // Every buffer starts free, and no flag may be left set when the kernel ends.
    __aicore__ inline Handover()
    {
        for (uint32_t stage = 0; stage < COUNT; ++stage) EndUse(stage);
    }
    __aicore__ inline ~Handover()
    {
        for (uint32_t stage = 0; stage < COUNT; ++stage) BeginFill(stage);
    }

    __aicore__ inline void BeginFill(uint32_t stage = 0) { AscendC::WaitFlag<FREED>(FIRST_EVENT + stage); }
    __aicore__ inline void EndFill(uint32_t stage = 0) { AscendC::SetFlag<FILLED>(FIRST_EVENT + stage); }
    __aicore__ inline void BeginUse(uint32_t stage = 0) { AscendC::WaitFlag<FILLED>(FIRST_EVENT + stage); }
    __aicore__ inline void EndUse(uint32_t stage = 0) { AscendC::SetFlag<FREED>(FIRST_EVENT + stage); }
};

// The byte counts are template arguments so that the compiler prints them with its refusal.
template <uint32_t L1_NEED, uint32_t L0A_NEED, uint32_t L0B_NEED, uint32_t L0C_NEED, uint32_t BIAS_NEED>
struct TilesFit {
    static_assert(L1_NEED <= L1_BYTES, "two stages of A and B tiles, 2(m + n)k elements, overflow L1");
    static_assert(L0A_NEED <= L0A_BYTES, "two stages of m x k0 elements overflow L0A");
    static_assert(L0B_NEED <= L0B_BYTES, "two stages of n x k0 elements overflow L0B");
    static_assert(L0C_NEED <= L0C_BYTES, "m x n sums of 4 bytes overflow L0C");
    static_assert(BIAS_NEED <= BIAS_TABLE_BYTES, "n bias values of 4 bytes overflow the bias table");
};

template <uint32_t SIDE, uint32_t SQUARE>
struct WholeSquares {
    static_assert(SIDE == (SIDE + SQUARE - 1) / SQUARE * SQUARE,
                  "m, n, k and k0 must be multiples of 16, or of 32 for int8");
};

template <class Shape, class T, bool HAS_BIAS>
struct Buffers {
    using Sum = typename Accumulator<T>::Type;

    static constexpr uint32_t L1_A = Shape::M * Shape::K, L1_B = Shape::N * Shape::K;
    static constexpr uint32_t L0_A = Shape::M * Shape::K0, L0_B = Shape::N * Shape::K0;
    static constexpr uint32_t L0_C = Shape::M * Shape::N, BIAS = HAS_BIAS ? Shape::N : 0;
    static constexpr uint32_t L1_TILE_BYTES = STAGES * (L1_A + L1_B) * sizeof(T);

    static_assert(Shape::M > 0 && Shape::N > 0 && Shape::K0 > 0, "a tile cannot be empty");
    static_assert(Shape::K0 <= Shape::K, "an L0 slice (k0) cannot be deeper than the L1 tile (k)");
    WholeSquares<Shape::M, Tile::SQUARE<T>> wholeM;
    WholeSquares<Shape::N, Tile::SQUARE<T>> wholeN;
    WholeSquares<Shape::K, Tile::SQUARE<T>> wholeK;
    WholeSquares<Shape::K0, Tile::SQUARE<T>> wholeK0;
    TilesFit<L1_TILE_BYTES + BIAS * sizeof(Sum), STAGES * L0_A * sizeof(T), STAGES * L0_B * sizeof(T),
             L0_C * sizeof(Sum), BIAS * sizeof(Sum)>
        fit;

    LocalTensor<T> l1A[STAGES], l1B[STAGES], l0A[STAGES], l0B[STAGES];
    LocalTensor<Sum> l0C, l1Bias, biasTable;

    Handover<HardEvent::MTE2_MTE1, HardEvent::MTE1_MTE2, STAGES> l1;
    Handover<HardEvent::MTE1_M, HardEvent::M_MTE1, STAGES> l0;
    Handover<HardEvent::M_FIX, HardEvent::FIX_M, 1> sums;
    Handover<HardEvent::MTE2_MTE1, HardEvent::MTE1_MTE2, 1, STAGES> stagedBias;
    Handover<HardEvent::MTE1_M, HardEvent::M_MTE1, 1, STAGES> bias;

    __aicore__ inline Buffers()
    {
        for (uint32_t stage = 0; stage < STAGES; ++stage) {
            const uint32_t start = stage * (L1_A + L1_B);
            l1A[stage] = LocalTensor<T>(TPosition::A1, start * sizeof(T), L1_A);
            l1B[stage] = LocalTensor<T>(TPosition::B1, (start + L1_A) * sizeof(T), L1_B);
            l0A[stage] = LocalTensor<T>(TPosition::A2, stage * L0_A * sizeof(T), L0_A);
            l0B[stage] = LocalTensor<T>(TPosition::B2, stage * L0_B * sizeof(T), L0_B);
        }
        l0C = LocalTensor<Sum>(TPosition::CO1, 0, L0_C);
        if constexpr (HAS_BIAS) {
            l1Bias = LocalTensor<Sum>(TPosition::C1, L1_TILE_BYTES, BIAS);
            biasTable = LocalTensor<Sum>(TPosition::C2, 0, BIAS);
        }
    }
};

}  // namespace Gemm::Block
