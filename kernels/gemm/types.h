// The words that all layers share: matrices, tile shapes and the sizes of a cube core's memories.
#pragma once

#include "kernel_operator.h"

namespace Gemm {

constexpr uint32_t L1_BYTES = 512 * 1024;
constexpr uint32_t L0A_BYTES = 64 * 1024;
constexpr uint32_t L0B_BYTES = 64 * 1024;
constexpr uint32_t L0C_BYTES = 128 * 1024;
constexpr uint32_t BIAS_TABLE_BYTES = 1024;

enum class Side { A, B };
enum class Layout { RowMajor, ColumnMajor };

// A column-major matrix is stored as its transpose.
template <class T, Layout ORDER = Layout::RowMajor>
struct Matrix {
    using Element = T;
    static constexpr Layout LAYOUT = ORDER;
};

// The type in which the Cube unit sums products of T.
template <class T>
struct Accumulator {
    using Type = float;
};
template <>
struct Accumulator<int8_t> {
    using Type = int32_t;
};

// L1 holds tiles of M x K and K x N; L0 takes them in slices K0 deep.
template <uint32_t M_, uint32_t N_, uint32_t K_, uint32_t K0_>
struct TileShape {
    static constexpr uint32_t M = M_, N = N_, K = K_, K0 = K0_;
};

struct Extent {
    uint32_t m, n, k;
};

__aicore__ inline uint32_t CeilDiv(uint32_t a, uint32_t b)
{
    return (a + b - 1) / b;
}
__aicore__ inline uint32_t RoundUp(uint32_t a, uint32_t b)
{
    return CeilDiv(a, b) * b;
}
__aicore__ inline uint32_t Smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

}  // namespace Gemm
