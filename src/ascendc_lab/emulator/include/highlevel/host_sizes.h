// How much scratch the element-wise, reducing and moving APIs need. The figures are the emulator's
// own; CANN's differ, which is why programs ask.
#pragma once

#include "graph/tensor.h"
#include "highlevel/function.h"
#include "highlevel/tilings.h"
#include "tiling/platform/platform_ascendc.h"

namespace AscendC {
using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;
}  // namespace AscendC

namespace emu::hl {

inline uint32_t last_length(const ge::Shape& shape) {
    return static_cast<uint32_t>(shape.GetDim(shape.GetDimNum() - 1));
}
inline uint32_t row_count(const ge::Shape& shape) {
    return last_length(shape) ? static_cast<uint32_t>(shape.GetShapeSize() / last_length(shape))
                              : 0;
}

inline Needs needs(Function function, const ge::Shape& shape, uint32_t type_size) {
    return needs(function, shape.GetShapeSize(), type_size);
}
inline Needs needs(RowApi api, const ge::Shape& shape, uint32_t type_size) {
    return needs(api, row_count(shape), last_length(shape), type_size);
}

inline bool tell(Needs figures, uint32_t& most, uint32_t& least) {
    most = figures.most;
    least = figures.least;
    return true;
}

inline uint32_t one_repeat(uint32_t type_size) { return type_size ? 256 / type_size : 0; }

// As a multiple of the data's bytes.
inline void tell_factor(Needs of_one_repeat, uint32_t& factor, uint32_t& extra) {
    factor = (of_one_repeat.most + 255) / 256;
    extra = 0;
}

// What is reported for an API that needs no scratch here but does on a device.
inline constexpr Needs kNominalNeeds{256, 256};

}  // namespace emu::hl

namespace AscendC {

#define EMU_LIMITS uint32_t &maxValue, uint32_t &minValue
#define EMU_TELL(...) return emu::hl::tell(emu::hl::needs(__VA_ARGS__), maxValue, minValue)
#define EMU_PLATFORM const platform_ascendc::PlatformAscendC&
#define EMU_FACTOR(Name, function, ...)                                                           \
    inline void Get##Name##TmpBufferFactorSize(__VA_ARGS__ uint32_t typeSize,                     \
                                               uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {  \
        emu::hl::tell_factor(                                                                     \
            emu::hl::needs(emu::hl::Function::function, emu::hl::one_repeat(typeSize), typeSize), \
            maxLiveNodeCount, extraBuf);                                                          \
    }
#define EMU_SIZES_AS(Name, function)                                                           \
    inline bool Get##Name##MaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool, \
                                         EMU_LIMITS) {                                         \
        EMU_TELL(emu::hl::Function::function, srcShape, typeSize);                             \
    }                                                                                          \
    EMU_FACTOR(Name, function, )
#define EMU_SIZES(Name) EMU_SIZES_AS(Name, Name)

// clang-format off
EMU_SIZES(Sigmoid) EMU_SIZES(GeGLU) EMU_SIZES(ReGlu) EMU_SIZES(Tanh) EMU_SIZES(Sinh) EMU_SIZES(Cosh)
EMU_SIZES(Asinh) EMU_SIZES(Acosh) EMU_SIZES(Atanh) EMU_SIZES(Sin) EMU_SIZES(Cos) EMU_SIZES(Tan)
EMU_SIZES(Asin) EMU_SIZES(Acos) EMU_SIZES(Atan) EMU_SIZES(Erf) EMU_SIZES(Erfc) EMU_SIZES(Lgamma)
EMU_SIZES(Digamma) EMU_SIZES(Log) EMU_SIZES(Log2) EMU_SIZES(Log10) EMU_SIZES(Exp) EMU_SIZES(Floor)
EMU_SIZES(Ceil) EMU_SIZES(Trunc) EMU_SIZES(Frac) EMU_SIZES(Sign) EMU_SIZES(Fmod) EMU_SIZES(Axpy)
EMU_SIZES(Xor) EMU_SIZES_AS(Clamp, ClampMin)
EMU_FACTOR(SwiGLU, SwiGLU, )
EMU_FACTOR(Round, Round, EMU_PLATFORM,)
EMU_FACTOR(Power, Power, bool, bool, bool,)
    // clang-format on

    inline bool GetRoundMaxMinTmpSize(EMU_PLATFORM, const TensorShape& srcShape, uint32_t typeSize,
                                      bool, EMU_LIMITS) {
    EMU_TELL(emu::hl::Function::Round, srcShape, typeSize);
}
inline bool GetPowerMaxMinTmpSize(const TensorShape& base, const TensorShape& exponent, bool,
                                  uint32_t typeSize, bool, EMU_LIMITS) {
    EMU_TELL(emu::hl::Function::Power,
             base.GetShapeSize() > exponent.GetShapeSize() ? base : exponent, typeSize);
}
inline bool GetSwiGLUMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, EMU_LIMITS,
                                   bool) {
    EMU_TELL(emu::hl::Function::SwiGLU, srcShape, typeSize);
}

// These keep their intermediate values in dst.
inline void GetSiluTmpSize(const TensorShape&, uint32_t, bool, EMU_LIMITS) {
    maxValue = minValue = 0;
}
inline void GetSwishTmpSize(const TensorShape&, uint32_t, bool, EMU_LIMITS) {
    maxValue = minValue = 0;
}
inline bool GetArangeMaxMinTmpSize(EMU_LIMITS) {
    return emu::hl::tell(emu::hl::kNominalNeeds, maxValue, minValue);
}

inline bool GetArithProgressionMaxMinTmpSize(EMU_LIMITS) {
    return GetArangeMaxMinTmpSize(maxValue, minValue);
}

// Stem##MaxTmpSize, Stem##MinTmpSize and Stem##MaxMinTmpSize. The arguments after `figures` are
// their parameters.
#define EMU_THREE_WAYS(Stem, figures, ...)                                  \
    inline uint32_t Stem##MaxTmpSize(__VA_ARGS__) { return figures.most; }  \
    inline uint32_t Stem##MinTmpSize(__VA_ARGS__) { return figures.least; } \
    inline void Stem##MaxMinTmpSize(__VA_ARGS__, EMU_LIMITS) {              \
        emu::hl::tell(figures, maxValue, minValue);                         \
    }
EMU_THREE_WAYS(GetGelu, emu::hl::needs(emu::hl::Function::FasterGeluV2, srcShape, typeSize),
               const TensorShape& srcShape, uint32_t typeSize)
EMU_THREE_WAYS(GetDropOut, emu::hl::needs(emu::hl::RowApi::Select, srcShape, typeSize),
               const TensorShape& srcShape, uint32_t typeSize, bool)
EMU_THREE_WAYS(GetSelect, emu::hl::needs(emu::hl::RowApi::Select, maskShape, typeSize),
               const TensorShape&, const TensorShape&, uint32_t typeSize,
               const TensorShape& maskShape, uint32_t, bool)
EMU_THREE_WAYS(GetSelectWithBytesMask, emu::hl::needs(emu::hl::RowApi::Select, maskShape, typeSize),
               const TensorShape&, const TensorShape&, uint32_t typeSize,
               const TensorShape& maskShape, uint32_t, bool)
EMU_THREE_WAYS(GetAscendAntiQuant,
               emu::hl::needs(emu::hl::RowApi::AntiQuant, srcShape,
                              outputType == ge::DT_FLOAT16 ? 2 : 4),
               const TensorShape& srcShape, const TensorShape&, bool, TensorDataType,
               TensorDataType outputType)

inline bool GetAscendQuantMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                        EMU_LIMITS) {
    EMU_TELL(emu::hl::RowApi::Quant, srcShape, typeSize);
}
inline bool GetAscendDequantMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize,
                                          EMU_LIMITS) {
    EMU_TELL(emu::hl::RowApi::Dequant, srcShape, typeSize);
}

#define EMU_ROW_FACTOR(Name, api, type_size, ...)                                               \
    inline void Get##Name##TmpBufferFactorSize(__VA_ARGS__ uint32_t& maxLiveNodeCount,          \
                                               uint32_t& extraBuf) {                            \
        emu::hl::tell_factor(                                                                   \
            emu::hl::needs(emu::hl::RowApi::api, 1, emu::hl::one_repeat(type_size), type_size), \
            maxLiveNodeCount, extraBuf);                                                        \
    }
EMU_ROW_FACTOR(Mean, Reduce, typeSize, uint32_t typeSize, )
EMU_ROW_FACTOR(AscendQuant, Quant, 4, )
EMU_ROW_FACTOR(AscendDequant, Dequant, 4, const TensorShape&, )
EMU_ROW_FACTOR(AscendAntiQuant, AntiQuant, (outputType == ge::DT_FLOAT16 ? 2 : 4),
               const TensorShape&, const TensorShape&, bool, TensorDataType,
               TensorDataType outputType, )

#define EMU_REDUCE_SIZES(Kind, api)                                                                \
    inline bool GetReduce##Kind##MaxMinTmpSize(const TensorShape& srcShape,                        \
                                               TensorDataType dataType, ReducePattern, bool, bool, \
                                               EMU_LIMITS) {                                       \
        EMU_TELL(emu::hl::RowApi::api, srcShape, ge::GetSizeByDataType(dataType));                 \
    }
EMU_REDUCE_SIZES(Sum, Reduce)
EMU_REDUCE_SIZES(Mean, Reduce)
EMU_REDUCE_SIZES(Max, Reduce)
EMU_REDUCE_SIZES(Min, Reduce)
EMU_REDUCE_SIZES(Any, Reduce)
EMU_REDUCE_SIZES(All, Reduce)
EMU_REDUCE_SIZES(Prod, CumSum)

inline bool GetReduceXorSumMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool,
                                         EMU_LIMITS) {
    EMU_TELL(emu::hl::RowApi::ReduceXorSum, 1, srcShape.GetShapeSize(), typeSize);
}
inline bool GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool, EMU_LIMITS) {
    EMU_TELL(emu::hl::RowApi::Reduce, 1, n, typeSize);
}
inline bool GetMeanMaxMinTmpSize(uint32_t n, uint32_t typeSize, uint32_t, bool, EMU_LIMITS) {
    EMU_TELL(emu::hl::RowApi::Reduce, 1, n, typeSize);
}
inline bool GetCumSumMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool, bool,
                                   EMU_LIMITS) {
    EMU_TELL(emu::hl::RowApi::CumSum, srcShape, typeSize);
}
inline bool GetBroadCastMaxMinTmpSize(EMU_PLATFORM, const TensorShape&, const TensorShape& dstShape,
                                      uint32_t typeSize, bool, EMU_LIMITS) {
    EMU_TELL(emu::hl::RowApi::Broadcast, dstShape, typeSize);
}

inline uint32_t GetConcatTmpSize(EMU_PLATFORM, uint32_t, uint32_t) { return 0; }
inline uint32_t GetSortTmpSize(EMU_PLATFORM, uint32_t count, uint32_t) { return 8 * count; }
inline void GetSortMaxMinTmpSize(const TensorShape& srcShape, TensorDataType, TensorDataType, bool,
                                 const SortConfig&, EMU_LIMITS) {
    maxValue = minValue = 8 * static_cast<uint32_t>(srcShape.GetShapeSize());
}
inline bool GetTopKMaxMinTmpSize(EMU_PLATFORM, int32_t inner, int32_t outter, bool, bool, TopKMode,
                                 bool, uint32_t typeSize, EMU_LIMITS) {
    EMU_TELL(emu::hl::RowApi::TopK, outter, inner, typeSize);
}

inline bool GetPadMaxMinTmpSize(const TensorShape&, uint32_t, EMU_LIMITS) {
    return emu::hl::tell(emu::hl::kNominalNeeds, maxValue, minValue);
}
inline bool GetUnPadMaxMinTmpSize(EMU_PLATFORM, const TensorShape&, uint32_t, EMU_LIMITS) {
    return emu::hl::tell(emu::hl::kNominalNeeds, maxValue, minValue);
}
inline bool GetTransposeMaxMinTmpSize(const TensorShape&, uint32_t, uint32_t, EMU_LIMITS) {
    return emu::hl::tell(emu::hl::kNominalNeeds, maxValue, minValue);
}
inline bool GetTransDataMaxMinTmpSize(EMU_PLATFORM, const TensorShape&, const TensorShape&,
                                      TensorDataType, const TransDataConfig&, EMU_LIMITS) {
    return emu::hl::tell(emu::hl::kNominalNeeds, maxValue, minValue);
}

#undef EMU_LIMITS
#undef EMU_TELL
#undef EMU_PLATFORM
#undef EMU_FACTOR
#undef EMU_ROW_FACTOR
#undef EMU_SIZES_AS
#undef EMU_SIZES
#undef EMU_THREE_WAYS
#undef EMU_REDUCE_SIZES

}  // namespace AscendC
