// The high-level APIs as values, for kernels and for the host helpers that size their scratch.
#pragma once

#include <cstdint>

namespace emu::hl {

// clang-format off
enum class Function : uint8_t {
    Sigmoid, Silu, Swish, Gelu, FasterGelu, FasterGeluV2, GeGLU, SwiGLU, ReGlu,
    Tanh, Sinh, Cosh, Asinh, Acosh, Atanh, Sin, Cos, Tan, Asin, Acos, Atan,
    Erf, Erfc, Lgamma, Digamma, Log, Log2, Log10, Exp, Power,
    Floor, Ceil, Round, Trunc, Frac, Sign, Fmod, ClampMin, ClampMax, Axpy, Xor
};

// The APIs that work on the rows of a matrix.
enum class RowApi : uint8_t {
    SoftMax, SoftmaxFlash, SoftmaxFlashV2, SoftmaxFlashV3, SoftmaxGrad,
    LayerNorm, LayerNormGrad, LayerNormGradBeta, RmsNorm, DeepNorm, BatchNorm, GroupNorm,
    WelfordUpdate, WelfordFinalize, Reduce, ReduceXorSum, CumSum,
    Quant, Dequant, AntiQuant, Select, Broadcast, TopK
};
// clang-format on

// Bytes of scratch: the least that works, and the most that helps.
struct Needs {
    uint32_t least = 0;
    uint32_t most = 0;
};

Needs needs(Function function, uint64_t count, uint32_t type_size);
// The rows of GroupNorm are the channels of one group.
Needs needs(RowApi api, uint64_t rows, uint64_t columns, uint32_t type_size);

}  // namespace emu::hl
