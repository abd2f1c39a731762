#include "highlevel/normalization.h"

#include "highlevel/formula.h"
#include "vector/layout.h"

namespace emu::hl {
namespace {

Value reciprocal_root(Value variance, float epsilon) { return 1 / sqrt(variance + epsilon); }

void copy_rest(const Tensor& dst, const Tensor& src, uint64_t done, uint64_t length) {
    if (dst.address != src.address && done < length)
        vec::rearrange(dst[done], src[done], {{length - done, 1, 1}});
}

}  // namespace

Shape shape_of(const AscendC::tiling::LayerNormTiling& tiling) {
    if (tiling.hLength == 0 || tiling.originalHLength == 0 ||
        tiling.originalHLength > tiling.hLength) {
        Finding("tiling-mismatch",
                say("the tiling of {} has rows of {} elements, {} of them valid",
                    current_origin().api, tiling.hLength, tiling.originalHLength))
            .fix(say(
                "fill it with the API's host helper, and pass the whole structure to the kernel"))
            .fault();
    }
    return {uint64_t{tiling.bLength} * tiling.sLength, tiling.hLength, tiling.originalHLength};
}

void layer_norm(const Normalization& tensors, Shape shape, Workspace work) {
    Formula formula(DType::Float, shape);
    Value x = formula.input(*tensors.x);
    if (tensors.residual) x = x * tensors.alpha + formula.input(*tensors.residual);
    const bool is_given = tensors.are_moments_given;
    const Value mean = is_given ? formula.per_row(*tensors.mean) : row_mean(x), centred = x - mean;
    const Value variance =
        is_given ? formula.per_row(*tensors.variance) : row_mean(square(centred));
    const Value rstd = reciprocal_root(variance, tensors.epsilon);
    Value y = centred * rstd;
    if (tensors.gamma) y = y * formula.per_column(*tensors.gamma);
    if (tensors.beta) y = y + formula.per_column(*tensors.beta);
    formula.output(*tensors.y, y);
    if (!is_given) formula.output_per_row(*tensors.mean, mean);
    if (!is_given && tensors.variance) formula.output_per_row(*tensors.variance, variance);
    if (tensors.rstd) formula.output_per_row(*tensors.rstd, rstd);
    formula.run(work);
}

void rms_norm(const Tensor& y, const Tensor& x, const Tensor& gamma, float epsilon, Shape shape,
              Workspace work) {
    Formula formula(DType::Float, shape);
    const Value values = formula.input(x),
                scaled = values * reciprocal_root(row_mean(square(values)), epsilon);
    formula.output(y, scaled * formula.per_column(gamma));
    formula.run(work);
}

void layer_norm_grad(const Tensor& dx, const Tensor& normalized, const Tensor& dy, const Tensor& x,
                     Moments moments, const Tensor& gamma, float epsilon, Shape shape,
                     Workspace work) {
    Formula formula(DType::Float, shape);
    const Value rstd = reciprocal_root(formula.per_row(moments.variance), epsilon);
    const Value unit = (formula.input(x) - formula.per_row(moments.mean)) * rstd;
    const Value scaled = formula.input(dy) * formula.per_column(gamma),
                slope = row_mean(scaled * unit);
    // The last term is 0 when the mean is exact.
    const Value level = row_mean(scaled) - slope * row_mean(unit);
    formula.output(dx, (scaled - unit * slope - level) * rstd);
    formula.output(normalized, unit);
    formula.run(work);
}

void layer_norm_parameter_grads(const Tensor& dgamma, const Tensor& dbeta, const Tensor& normalized,
                                const Tensor& dy, Shape shape, Workspace work) {
    Formula formula(DType::Float, shape.columns);
    Value gamma_sum = formula.constant(0), beta_sum = gamma_sum;
    for (uint64_t row = 0; row < shape.rows; ++row) {
        const Value gradient = formula.input(dy[row * shape.columns]);
        gamma_sum = gamma_sum + gradient * formula.input(normalized[row * shape.columns]);
        beta_sum = beta_sum + gradient;
    }
    formula.output(dbeta, beta_sum);
    formula.output(dgamma, gamma_sum);
    formula.run(work);
}

void welford_update(Moments out, Moments in, const Tensor& x, bool copies_rest,
                    const AscendC::WelfordUpdateParam& params, Workspace work) {
    if (params.rnLength != 1)
        invalid_argument(say("rnLength of WelfordUpdate is {}", params.rnLength),
                         say("set it to 1"));
    Formula formula(DType::Float, params.abComputeLength);
    const Value value = formula.input(x), earlier = formula.input(in.mean),
                change = value - earlier;
    const Value mean = earlier + change * params.nRec;
    formula.output(out.variance, formula.input(in.variance) + change * (value - mean));
    formula.output(out.mean, mean);
    formula.run(work);
    if (!copies_rest) return;
    copy_rest(out.mean, in.mean, params.abComputeLength, params.abLength);
    copy_rest(out.variance, in.variance, params.abComputeLength, params.abLength);
}

void welford_finalize(Moments out, Moments in, const Tensor* counts,
                      const AscendC::WelfordFinalizePara& params, Workspace work) {
    Formula formula(DType::Float, Shape{1, params.abLength, params.abLength});
    const bool is_even = !counts && params.tailCountLength == 0;
    const auto head_and_tail = [&] {
        return select(compare(formula.column_index(), CMPMODE::LT, params.headCountLength),
                      formula.constant(params.headCount), params.tailCount);
    };
    const Value weights = counts    ? formula.input(*counts)
                          : is_even ? formula.constant(params.rnLength)
                                    : head_and_tail();
    const Value means = formula.input(in.mean);
    const Value mean =
        is_even ? row_sum(means) * params.abRec : row_sum(means * weights) * params.rRec;
    const Value variance =
        row_sum(square(means - mean) * weights + formula.input(in.variance)) * params.rRec;
    formula.output_per_row(out.mean, mean);
    formula.output_per_row(out.variance, variance);
    formula.run(work);
}

}  // namespace emu::hl
