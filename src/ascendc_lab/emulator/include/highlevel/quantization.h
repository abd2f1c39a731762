// Conversions to and from small integers, with a scale and an offset.
#pragma once

#include "highlevel/workspace.h"
#include "vector/compare.h"

namespace AscendC {

// A count that is not 0 takes the place of the argument of that name.
struct AscendQuantConfig {
    uint32_t calcCount = 0, offsetCount = 0, scaleCount = 0, workLocalSize = 0;
};
inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG;

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW = 0, DEQUANT_WITH_MULTI_ROW };

struct DequantParams {
    uint32_t m, n, calCount;
};

struct AntiQuantShapeInfo {
    uint32_t offsetHeight = 0, offsetWidth = 0, scaleHeight = 0, scaleWidth = 0;
};

}  // namespace AscendC

namespace emu::hl {

// `channels` is the length of a scale that is a tensor.
void quantize(const Tensor& dst, const Tensor& src, vec::Source scale, vec::Source offset,
              uint64_t channels, uint64_t count, const AscendC::AscendQuantConfig& config,
              Workspace work);
void dequantize(const Tensor& dst, const Tensor& src, vec::Source scale,
                AscendC::DequantParams params, AscendC::DeQuantMode mode, Workspace work);
// `groups` is how many scales lie along k; 0 has it worked out from the scale's size.
void antiquantize(const Tensor& dst, const Tensor& src, const vec::Source* offset,
                  vec::Source scale, bool is_transposed, uint32_t k, uint32_t groups,
                  Workspace work);

void expect_same_shapes(const AscendC::AntiQuantShapeInfo& info);

inline uint32_t groups_along_k(const AscendC::AntiQuantShapeInfo& given,
                               const AscendC::ShapeInfo& carried, bool is_transposed) {
    if (given.scaleHeight && given.scaleWidth)
        return is_transposed ? given.scaleWidth : given.scaleHeight;
    return carried.shapeDim == 2 ? carried.shape[is_transposed] : 0;
}

}  // namespace emu::hl

namespace AscendC {

#define EMU_QUANT_TEMPLATE                            \
    template <typename T, bool isReuseSource = false, \
              const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
#define EMU_QUANT_BODY(work, scale, offset, channels) \
    EMU_FLOATS("AscendQuant", T);                     \
    emu::Call call("AscendQuant", site);              \
    emu::hl::quantize(dst.raw, src.raw, scale, offset, channels, calCount.of(src.raw), config, work)
#define EMU_QUANT(TMP, work, Count)                                                                \
    EMU_QUANT_TEMPLATE                                                                             \
    void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, TMP() float scale, \
                     float offset, Count calCount = {}, emu::Site site = {}) {                     \
        EMU_QUANT_BODY(work, scale, offset, 0);                                                    \
    }                                                                                              \
    EMU_QUANT_TEMPLATE                                                                             \
    void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src,                    \
                     TMP() const LocalTensor<T>& scale, T offset, Count scaleCount = {},           \
                     Count calCount = {}, emu::Site site = {}) {                                   \
        EMU_QUANT_BODY(work, scale.raw, static_cast<double>(offset), scaleCount.of(scale.raw));    \
    }                                                                                              \
                                                                                                   \
    EMU_QUANT_TEMPLATE                                                                             \
    void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src,                    \
                     TMP() const LocalTensor<T>& scale, const LocalTensor<T>& offset,              \
                     Count scaleCount = {}, Count offsetCount = {}, Count calCount = {},           \
                     emu::Site site = {}) {                                                        \
        const uint64_t scales = scaleCount.of(scale.raw), offsets = offsetCount.of(offset.raw);    \
        EMU_QUANT_BODY(work, scale.raw, offset.raw, scales);                                       \
        emu::vec::expect(offsets == scales, "offsetCount == scaleCount",                           \
                         {{"offsetCount", offsets}, {"scaleCount", scales}});                      \
    }
EMU_BOTH_FORMS(EMU_QUANT, emu::hl::Count)

#define EMU_DEQUANT_TEMPLATE \
    template <typename T, typename Scale, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>
#define EMU_DEQUANT_BODY(work, scale, params)                                                   \
    static_assert(emu::vec::holds<T, half> ? emu::vec::holds<Scale, uint64_t>                   \
                                           : emu::vec::holds<T, float, bfloat16_t> &&           \
                                                 emu::vec::holds<Scale, float, bfloat16_t>,     \
                  "[unsupported-dtype] On A2, AscendDequant gives half with a uint64_t scale, " \
                  "and float or bfloat16_t with a scale of either of those.");                  \
    emu::Call call("AscendDequant", site);                                                      \
    emu::hl::dequantize(dst.raw, src.raw, scale, params, mode, work)
#define EMU_DEQUANT(TMP, work, unused)                                                          \
    EMU_DEQUANT_TEMPLATE                                                                        \
    void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src,              \
                       const LocalTensor<Scale>& scale, TMP() DequantParams params,             \
                       emu::Site site = {}) {                                                   \
        EMU_DEQUANT_BODY(work, scale.raw, params);                                              \
    }                                                                                           \
    EMU_DEQUANT_TEMPLATE                                                                        \
    void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src, Scale scale, \
                       TMP() DequantParams params, emu::Site site = {}) {                       \
        static_assert(                                                                          \
            !std::is_integral_v<Scale>,                                                         \
            "[unsupported-dtype] A scalar scale of AscendDequant is float or bfloat16_t.");     \
        EMU_DEQUANT_BODY(work, static_cast<double>(scale), params);                             \
    }                                                                                           \
    EMU_DEQUANT_TEMPLATE                                                                        \
    void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src,              \
                       const LocalTensor<Scale>& scale, TMP() emu::hl::Count calCount = {},     \
                       emu::Site site = {}) {                                                   \
        const uint32_t count = calCount.of(src.raw), scales = scale.GetSize();                  \
        const DequantParams params{1, count, scales < count ? scales : count};                  \
        EMU_DEQUANT_BODY(work, scale.raw, params);                                              \
        emu::vec::expect(params.calCount == 0 || count % params.calCount == 0,                  \
                         "calCount % deqScale.GetSize() == 0",                                  \
                         {{"calCount", count}, {"deqScale.GetSize()", scales}});                \
    }
EMU_BOTH_FORMS(EMU_DEQUANT, )

#define EMU_ANTIQUANT_TAIL \
    uint32_t k, [[maybe_unused]] const AntiQuantShapeInfo &info = {}, emu::Site site = {}
#define EMU_ANTIQUANT_BODY(work, offset, scale, groups)                  \
    EMU_TAKES("the source of AscendAntiQuant", U, "", int8_t, int4b_t);  \
    EMU_TAKES("the result of AscendAntiQuant", T, "", half, bfloat16_t); \
    emu::Call call("AscendAntiQuant", site);                             \
    emu::hl::antiquantize(dst.raw, src.raw, offset, scale, isTranspose, k, groups, work)
#define EMU_ANTIQUANT_FORMS(TMP, work, Factor, value, groups)                                   \
    template <typename U, typename T, bool isTranspose>                                         \
    void AscendAntiQuant(const LocalTensor<T>& dst, const LocalTensor<U>& src,                  \
                         const Factor& offset, const Factor& scale, TMP() EMU_ANTIQUANT_TAIL) { \
        const emu::vec::Source shift = value(offset);                                           \
        EMU_ANTIQUANT_BODY(work, &shift, value(scale), groups);                                 \
        emu::hl::expect_same_shapes(info);                                                      \
    }                                                                                           \
    template <typename U, typename T, bool isTranspose>                                         \
    void AscendAntiQuant(const LocalTensor<T>& dst, const LocalTensor<U>& src,                  \
                         const Factor& scale, TMP() EMU_ANTIQUANT_TAIL) {                       \
        EMU_ANTIQUANT_BODY(work, nullptr, value(scale), groups);                                \
    }
#define EMU_RAW(tensor) tensor.raw
EMU_BOTH_FORMS(EMU_ANTIQUANT_FORMS, LocalTensor<T>, EMU_RAW,
               emu::hl::groups_along_k(info, scale.GetShapeInfo(), isTranspose))
EMU_BOTH_FORMS(EMU_ANTIQUANT_FORMS, T, static_cast<double>, 1)

#undef EMU_QUANT_TEMPLATE
#undef EMU_QUANT_BODY
#undef EMU_QUANT
#undef EMU_DEQUANT_TEMPLATE
#undef EMU_DEQUANT_BODY
#undef EMU_DEQUANT
#undef EMU_ANTIQUANT_TAIL
#undef EMU_ANTIQUANT_BODY
#undef EMU_ANTIQUANT_FORMS
#undef EMU_RAW

}  // namespace AscendC
