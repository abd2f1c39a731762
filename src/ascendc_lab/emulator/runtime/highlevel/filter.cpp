#include "highlevel/filter.h"

#include "highlevel/formula.h"

namespace emu::hl {
namespace {

// Calls `filter(formula, x, mask_row)` for each row, or once if the mask has no gaps.
template <typename Filter>
void filter_rows(const Tensor& dst, const Tensor& src, const Tensor& mask,
                 const AscendC::DropOutShapeInfo& info, uint32_t per_mask_element, Workspace work,
                 Filter filter) {
    if (info.srcLastAxis == 0) return;
    const uint64_t covered = uint64_t{info.maskLastAxis} * per_mask_element;
    vec::expect(
        covered >= info.srcLastAxis,
        per_mask_element == 1 ? "maskLastAxis >= srcLastAxis" : "maskLastAxis * 8 >= srcLastAxis",
        {{"maskLastAxis", info.maskLastAxis}, {"srcLastAxis", info.srcLastAxis}});
    const bool is_solid = covered == info.srcLastAxis;
    const uint64_t length = uint64_t{info.srcLastAxis} * (is_solid ? info.firstAxis : 1);
    for (uint64_t row = 0; row < (is_solid ? 1 : info.firstAxis); ++row) {
        Formula formula(src.dtype, length);
        formula.output(dst[row * length], filter(formula, formula.input(src[row * length]),
                                                 mask[row * info.maskLastAxis]));
        formula.run(work);
    }
}

// Only zero matters, so any integer type of the mask's width will do.
Value test_mask(Formula& formula, const Tensor& mask, CMPMODE mode) {
    const uint32_t bits = bits_of(mask.dtype);
    return compare(formula.input(mask.as(bits == 8    ? DType::UInt8
                                         : bits == 16 ? DType::Int16
                                                      : DType::Int32)),
                   mode, 0);
}

}  // namespace

void drop_out(const Tensor& dst, const Tensor& src, const Tensor& mask, float keep_probability,
              uint32_t mode, const AscendC::DropOutShapeInfo& info, Workspace work) {
    const bool has_bits = mode ? mode >= 3 : info.maskLastAxis < info.srcLastAxis;
    require_plausible({info.firstAxis, info.srcLastAxis, 0}, work);
    vec::expect(keep_probability > 0 && keep_probability <= 1, "0 < keepProb <= 1",
                {{"keepProb", keep_probability}});
    AscendC::DropOutShapeInfo shape = info;
    // Modes 2 and 3 promise a mask without gaps.
    const uint32_t count = info.firstAxis * info.srcLastAxis;
    if (mode == 2 || mode == 3) shape = {1, count, count};
    filter_rows(dst, src, mask, shape, has_bits ? 8 : 1, work,
                [&](Formula& formula, Value x, const Tensor& row) {
                    return select(
                               has_bits ? formula.bits(row) : test_mask(formula, row, CMPMODE::NE),
                               x, 0) *
                           (1 / keep_probability);
                });
}

void select_by_bytes(const Tensor& dst, const Tensor& src, double scalar, bool scalar_at_zero,
                     const Tensor& mask, const AscendC::DropOutShapeInfo& info, Workspace work) {
    require_plausible({info.firstAxis, info.srcLastAxis, 0}, work);
    filter_rows(dst, src, mask, info, 1, work, [&](Formula& formula, Value x, const Tensor& row) {
        return select(test_mask(formula, row, scalar_at_zero ? CMPMODE::NE : CMPMODE::EQ), x,
                      scalar);
    });
}

}  // namespace emu::hl
