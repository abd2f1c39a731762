#include "highlevel/quantization.h"

#include "emu/finding.h"
#include "highlevel/formula.h"

namespace emu::hl {
namespace {

// `op` with a tensor in `form`, or `scalar_op` with a scalar.
Value combine(Op op, Op scalar_op, Value value, vec::Source source, Form form) {
    return source.tensor ? binary(op, value, value.formula->input(source, form))
                         : unary(scalar_op, value, source.scalar);
}
Value times(Value value, vec::Source scale, Form form) {
    return combine(Op::Mul, Op::Muls, value, scale, form);
}
Value plus(Value value, vec::Source offset, Form form) {
    return combine(Op::Add, Op::Adds, value, offset, form);
}

void require_multiple(uint64_t count, uint64_t unit) {
    if (unit && count % unit == 0) return;
    invalid_argument(
        say("{} cannot split {} elements evenly by {}", current_origin().api, count, unit),
        say("make the shapes of the source and the scale agree"));
}

void antiquantize_part(Formula&& formula, const Tensor& dst, const Tensor& src,
                       const vec::Source* offset, vec::Source scale, Form form, Workspace work) {
    const Value x = formula.input(src);
    formula.output(dst, times(offset ? plus(x, *offset, form) : x, scale, form));
    formula.run(work, InPlace::Forbidden);
}

}  // namespace

void quantize(const Tensor& dst, const Tensor& src, vec::Source scale, vec::Source offset,
              uint64_t channels, uint64_t count, const AscendC::AscendQuantConfig& config,
              Workspace work) {
    if (config.calcCount && config.workLocalSize && (!scale.tensor || config.scaleCount)) {
        count = config.calcCount;
        channels = config.scaleCount;
    }
    if (scale.tensor) {
        require_multiple(count, channels);
        vec::expect(channels % 32 == 0, "scaleCount % 32 == 0", {{"scaleCount", channels}});
    }
    Formula formula = scale.tensor
                          ? Formula(DType::Half, Shape{count / channels, channels, channels})
                          : Formula(DType::Half, count);
    formula.output(
        dst, plus(times(formula.input(src), scale, Form::PerColumn), offset, Form::PerColumn));
    formula.run(work);
}

void dequantize(const Tensor& dst, const Tensor& src, vec::Source scale,
                AscendC::DequantParams params, AscendC::DeQuantMode mode, Workspace work) {
    const uint64_t per_block = vec::kBlockBytes / bytes_of(dst.dtype);
    const uint32_t count = params.calCount;
    vec::expect(count >= 1 && count <= params.n && params.n % 8 == 0,
                "1 <= calCount <= n && n % 8 == 0", {{"calCount", count}, {"n", params.n}});
    if (mode == AscendC::DeQuantMode::DEQUANT_WITH_SINGLE_ROW && params.m == 1 && count &&
        count % per_block == 0 && params.n % count == 0) {
        params = {params.n / count, count, count};
    }
    Formula formula(DType::Float, Shape{params.m, count, count});
    const Value x = formula.input(src, params.n);
    // A 64-bit scale holds a float in its low half.
    const bool is_wide = scale.tensor && scale.tensor->dtype == DType::UInt64;
    const Value y = is_wide ? x * formula.per_column(scale.tensor->as(DType::Float), 2)
                            : times(x, scale, Form::PerColumn);
    formula.output(dst, y, vec::round_up(params.n, per_block));
    formula.run(work, InPlace::Forbidden);
}

void expect_same_shapes(const AscendC::AntiQuantShapeInfo& info) {
    const bool are_given =
        info.offsetHeight && info.offsetWidth && info.scaleHeight && info.scaleWidth;
    vec::expect(!are_given ||
                    (info.offsetHeight == info.scaleHeight && info.offsetWidth == info.scaleWidth),
                "offsetHeight == scaleHeight && offsetWidth == scaleWidth",
                {{"offsetHeight", info.offsetHeight},
                 {"scaleHeight", info.scaleHeight},
                 {"offsetWidth", info.offsetWidth},
                 {"scaleWidth", info.scaleWidth}});
}

void antiquantize(const Tensor& dst, const Tensor& src, const vec::Source* offset,
                  vec::Source scale, bool is_transposed, uint32_t k, uint32_t groups,
                  Workspace work) {
    const DType dtype = dst.dtype == DType::Half ? DType::Half : DType::Float;
    if (!scale.tensor)
        return antiquantize_part(Formula(dtype, src.size()), dst, src, offset, scale, Form::Full,
                                 work);
    require_multiple(src.size(), k);
    const uint64_t n = src.size() / k;
    if (n == 0) return;
    if (groups == 0) groups = static_cast<uint32_t>(scale.tensor->size() / n);
    require_multiple(k, groups);
    const uint64_t length = k / groups;
    if (is_transposed) {
        return antiquantize_part(Formula(dtype, Shape{n * groups, length, length}), dst, src,
                                 offset, scale, Form::PerRow, work);
    }
    for (uint64_t group = 0; group < groups; ++group) {
        const Tensor scales = (*scale.tensor)[group * n],
                     offsets = offset ? (*offset->tensor)[group * n] : Tensor{};
        const vec::Source shift = offsets;
        antiquantize_part(Formula(dtype, Shape{length, n, n}), dst[group * length * n],
                          src[group * length * n], offset ? &shift : nullptr, scales,
                          Form::PerColumn, work);
    }
}

}  // namespace emu::hl
