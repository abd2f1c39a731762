// Scratch sizes and tilings of the APIs that take a tiling. Flags that only tune CANN's own
// algorithms, such as isReuseSource and isBasicBlock, go unnamed.
#pragma once

#include "highlevel/host_sizes.h"

namespace emu::hl {

inline void fill_tiling(SoftMaxTiling& tiling, RowApi api, const ge::Shape& shape,
                        uint32_t type_size, uint32_t scratch_bytes) {
    tiling = softmax_tiling(row_count(shape), last_length(shape), type_size,
                            scratch_bytes / needs(api, shape, type_size).least);
}

// `shape` is [B, S, H], or [B, S, H, H before padding].
inline bool fill_tiling(LayerNormTiling& tiling, const ge::Shape& shape,
                        const ge::Shape& original) {
    tiling = {static_cast<uint32_t>(shape.GetDim(0)), static_cast<uint32_t>(shape.GetDim(1)),
              static_cast<uint32_t>(shape.GetDim(2)), last_length(original)};
    return shape.GetDimNum() >= 3 && tiling.originalHLength > 0 &&
           tiling.originalHLength <= tiling.hLength;
}

// The product of the lengths from `first_dim` on.
inline uint32_t length_from(const ge::Shape& shape, size_t first_dim) {
    uint32_t length = shape.GetDimNum() > first_dim;
    for (size_t dim = first_dim; dim < shape.GetDimNum(); ++dim)
        length *= static_cast<uint32_t>(shape.GetDim(dim));
    return length;
}

inline Needs norm_needs(RowApi api, const ge::Shape& shape, uint32_t type_size) {
    return needs(api, shape.GetDim(0) * shape.GetDim(1), shape.GetDim(2), type_size);
}

}  // namespace emu::hl

namespace AscendC {

#define EMU_LIMITS uint32_t &maxValue, uint32_t &minValue
#define EMU_SHAPE const TensorShape& shape
#define EMU_TELL(needs, api) \
    return emu::hl::tell(emu::hl::needs(emu::hl::RowApi::api, shape, typeSize), maxValue, minValue)

// The arguments after `api` are the parameters that follow the type size.
#define EMU_SOFTMAX_SIZES(Name, api, ...)                                              \
    inline uint32_t Get##Name##MaxTmpSize(EMU_SHAPE, uint32_t typeSize, __VA_ARGS__) { \
        return emu::hl::needs(emu::hl::RowApi::api, shape, typeSize).most;             \
    }                                                                                  \
    inline uint32_t Get##Name##MinTmpSize(EMU_SHAPE, uint32_t typeSize, __VA_ARGS__) { \
        return emu::hl::needs(emu::hl::RowApi::api, shape, typeSize).least;            \
    }
EMU_SOFTMAX_SIZES(SoftMax, SoftMax, bool)
EMU_SOFTMAX_SIZES(LogSoftMax, SoftMax, bool)
EMU_SOFTMAX_SIZES(SoftMaxGrad, SoftmaxGrad, bool, bool)
EMU_SOFTMAX_SIZES(SoftMaxFlash, SoftmaxFlash, bool, bool)
EMU_SOFTMAX_SIZES(SoftMaxFlashV2, SoftmaxFlashV2, uint32_t, bool, bool = false, bool = false)

inline bool GetSoftMaxFlashV3MaxMinTmpSize(EMU_SHAPE, uint32_t typeSize, uint32_t, EMU_LIMITS, bool,
                                           bool = false) {
    EMU_TELL(needs, SoftmaxFlashV3);
}

#define EMU_FILL(api) \
    emu::hl::fill_tiling(tiling, emu::hl::RowApi::api, shape, typeSize, scratchBytes)
inline void SoftMaxTilingFunc(EMU_SHAPE, uint32_t typeSize, uint32_t scratchBytes,
                              SoftMaxTiling& tiling) {
    EMU_FILL(SoftMax);
}
inline void LogSoftMaxTilingFunc(EMU_SHAPE, uint32_t typeSize, uint32_t scratchBytes,
                                 LogSoftMaxTiling& tiling) {
    EMU_FILL(SoftMax);
}
inline void SoftMaxGradTilingFunc(EMU_SHAPE, uint32_t typeSize, uint32_t scratchBytes,
                                  SoftMaxTiling& tiling, bool = false) {
    EMU_FILL(SoftmaxGrad);
}
inline void SoftMaxFlashTilingFunc(EMU_SHAPE, uint32_t typeSize, uint32_t scratchBytes,
                                   SoftMaxTiling& tiling, bool = false) {
    EMU_FILL(SoftmaxFlash);
}
inline void SoftMaxFlashV2TilingFunc(EMU_SHAPE, uint32_t typeSize, uint32_t, uint32_t scratchBytes,
                                     SoftMaxTiling& tiling, bool, bool = false, bool = false) {
    EMU_FILL(SoftmaxFlashV2);
}
inline void SoftMaxFlashV3TilingFunc(EMU_SHAPE, uint32_t typeSize, uint32_t, uint32_t scratchBytes,
                                     SoftMaxTiling& tiling, bool, bool = false) {
    EMU_FILL(SoftmaxFlashV3);
}

inline bool IsBasicBlockInSoftMax(const SoftMaxTiling& tiling, uint32_t typeSize = 2) {
    return tiling.splitM % 8 == 0 && tiling.srcM % 8 == 0 && tiling.srcK % 64 == 0 &&
           tiling.srcK >= 256 / typeSize && tiling.srcK < 2048;
}

#define EMU_NORM_HELPERS(Name)                                                             \
    inline bool Get##Name##MaxMinTmpSize(EMU_SHAPE, uint32_t typeSize, bool, EMU_LIMITS) { \
        EMU_TELL(norm_needs, Name);                                                        \
    }                                                                                      \
    inline void Get##Name##NDTilingInfo(EMU_SHAPE, uint32_t, uint32_t, bool,               \
                                        Name##Tiling& tiling) {                            \
        emu::hl::fill_tiling(tiling, shape, shape);                                        \
    }
EMU_NORM_HELPERS(LayerNorm)
EMU_NORM_HELPERS(LayerNormGrad)
EMU_NORM_HELPERS(LayerNormGradBeta)

inline bool GetLayerNormMaxMinTmpSize(EMU_SHAPE, uint32_t typeSize, bool, bool, bool, EMU_LIMITS) {
    EMU_TELL(needs, LayerNorm);
}
inline void GetLayerNormNDTilingInfo(EMU_SHAPE, uint32_t, uint32_t, bool, bool,
                                     LayerNormSeparateTiling& tiling) {
    tiling = {emu::hl::row_count(shape), emu::hl::last_length(shape)};
}
inline bool GetNormalizeMaxMinTmpSize(EMU_SHAPE, uint32_t, uint32_t typeSize, bool, bool, bool,
                                      EMU_LIMITS) {
    EMU_TELL(needs, LayerNorm);
}
inline bool GetWelfordUpdateMaxMinTmpSize(EMU_SHAPE, uint32_t typeSize, uint32_t, bool, bool,
                                          EMU_LIMITS) {
    EMU_TELL(needs, WelfordUpdate);
}
inline bool GetWelfordFinalizeMaxMinTmpSize(EMU_SHAPE, uint32_t typeSize, bool, EMU_LIMITS) {
    EMU_TELL(needs, WelfordFinalize);
}

inline bool GetRmsNormMaxMinTmpSize(EMU_SHAPE, uint32_t typeSize, EMU_LIMITS, bool = false) {
    EMU_TELL(norm_needs, RmsNorm);
}
inline bool GetRmsNormTilingInfo(EMU_SHAPE, const TensorShape& original, uint32_t scratchBytes,
                                 uint32_t typeSize, RmsNormTiling& tiling, bool = false) {
    const bool is_valid = emu::hl::fill_tiling(tiling, shape, original);
    tiling.reciprocalOfHLength = is_valid ? 1.0f / static_cast<float>(tiling.originalHLength) : 0;
    return is_valid &&
           scratchBytes >= emu::hl::norm_needs(emu::hl::RowApi::RmsNorm, shape, typeSize).least;
}
inline bool GetDeepNormMaxMinTmpSize(EMU_SHAPE, uint32_t typeSize, bool, bool, EMU_LIMITS) {
    EMU_TELL(norm_needs, DeepNorm);
}
inline bool GetDeepNormTilingInfo(EMU_SHAPE, const TensorShape& original, uint32_t scratchBytes,
                                  uint32_t typeSize, bool, bool, DeepNormTiling& tiling) {
    return emu::hl::fill_tiling(tiling, shape, original) &&
           scratchBytes >= emu::hl::norm_needs(emu::hl::RowApi::DeepNorm, shape, typeSize).least;
}

inline bool GetBatchNormMaxMinTmpSize(EMU_SHAPE, const TensorShape& original, uint32_t typeSize,
                                      bool, EMU_LIMITS, bool = false) {
    return emu::hl::tell(emu::hl::needs(emu::hl::RowApi::BatchNorm, original.GetDim(0),
                                        emu::hl::length_from(shape, 1), typeSize),
                         maxValue, minValue);
}
inline bool GetBatchNormNDTilingInfo(EMU_SHAPE, const TensorShape& original, uint32_t scratchBytes,
                                     uint32_t typeSize, bool, BatchNormTiling& tiling,
                                     bool = false) {
    tiling = {static_cast<uint32_t>(original.GetDim(0)), emu::hl::length_from(shape, 1)};
    uint32_t most = 0, least = 0;
    GetBatchNormMaxMinTmpSize(shape, original, typeSize, false, most, least);
    return tiling.meanVarSize * typeSize % 32 == 0 && scratchBytes >= least;
}
inline void GetGroupNormNDTilingInfo(EMU_SHAPE, uint32_t, uint32_t, bool, uint32_t groupNum,
                                     GroupNormTiling& tiling) {
    const auto channels = static_cast<uint32_t>(shape.GetDim(1));
    tiling = {static_cast<uint32_t>(shape.GetDim(0)), channels, emu::hl::length_from(shape, 2),
              groupNum, groupNum ? channels / groupNum : 0};
}
inline bool GetGroupNormMaxMinTmpSize(EMU_SHAPE, uint32_t typeSize, bool, uint32_t groupNum,
                                      EMU_LIMITS) {
    GroupNormTiling tiling;
    GetGroupNormNDTilingInfo(shape, 0, typeSize, false, groupNum, tiling);
    return emu::hl::tell(emu::hl::needs(emu::hl::RowApi::GroupNorm, tiling.d, tiling.hw, typeSize),
                         maxValue, minValue);
}

inline bool TopKTilingFunc(const platform_ascendc::PlatformAscendC&, int32_t inner, int32_t outter,
                           int32_t k, uint32_t typeSize, bool, TopKMode, bool, TopkTiling& tiling) {
    if (typeSize == 0) return false;
    tiling = {static_cast<int32_t>(
                  emu::hl::needs(emu::hl::RowApi::TopK, outter, inner, typeSize).least / typeSize),
              inner * outter};
    return k >= 1 && k <= inner && inner % 32 == 0;
}

inline void PadTilingFunc(EMU_SHAPE, const TensorShape& original, uint32_t, uint32_t,
                          PadTiling& tiling) {
    tiling = {emu::hl::row_count(shape), emu::hl::last_length(shape), emu::hl::row_count(original),
              emu::hl::last_length(original)};
}
inline void UnPadTilingFunc(EMU_SHAPE, uint32_t, uint32_t, UnPadTiling& tiling) {
    tiling = {emu::hl::row_count(shape), emu::hl::last_length(shape)};
}
inline void GetTransposeTilingInfo(EMU_SHAPE, uint32_t, uint32_t, uint32_t,
                                   ConfusionTransposeTiling& tiling) {
    for (size_t dim = 0; dim < 4; ++dim)
        tiling.lengths[dim] = static_cast<uint32_t>(shape.GetDim(dim));
}

// The names in earlier CANN releases.
inline void GetLayerNormNDTillingInfo(EMU_SHAPE, uint32_t, uint32_t, bool,
                                      LayerNormTiling& tiling) {
    emu::hl::fill_tiling(tiling, shape, shape);
}
inline constexpr auto GetConfusionTransposeMaxMinTmpSize = GetTransposeMaxMinTmpSize;
inline constexpr auto GetConfusionTransposeTilingInfo = GetTransposeTilingInfo;
inline void GetConfusionTransposeOnlyTilingInfo(EMU_SHAPE, uint32_t scratchBytes, uint32_t typeSize,
                                                ConfusionTransposeTiling& tiling) {
    GetTransposeTilingInfo(shape, scratchBytes, typeSize, 0, tiling);
}

#undef EMU_LIMITS
#undef EMU_SHAPE
#undef EMU_TELL
#undef EMU_SOFTMAX_SIZES
#undef EMU_FILL
#undef EMU_NORM_HELPERS

}  // namespace AscendC
