// Turns one step of a formula into basic instructions.
#include "core/sync.h"
#include "highlevel/formula.h"
#include "vector/layout.h"
#include "vector/movement.h"

namespace emu::hl {
namespace {

using AscendC::ReduceType;
using vec::counted;
using vec::Range;
using vec::rows_of;
using vec::Stride;

// For an instruction whose repeats are rows.
Stride down(const Place& place) {
    return {place.form == Form::Blocks ? 0u : 1u,
            static_cast<uint32_t>(place.pitch / vec::kBlockBytes)};
}

// For one whose repeats run along a row.
Stride along(const Place& place) { return place.form == Form::Blocks ? Stride{0, 0} : Stride{}; }

Tensor at(const Place& place, uint64_t row, uint64_t column) {
    return place.tensor.plus_bytes(row * place.pitch)[place.form == Form::Blocks ? 0 : column];
}

uint64_t pitch_in_elements(const Place& place) {
    return place.pitch / bytes_of(place.tensor.dtype);
}

void issue_elementwise(const Step& step, const Slice& slice, const Tensor& dst, const Tensor& a,
                       const Tensor& b, const Tensor& bits, const Range& range) {
    const vec::Source second = step.inputs[1] >= 0 ? vec::Source(b) : vec::Source(step.scalar);
    switch (step.action) {
        case Action::Copy:
            return vec::copy(dst, a, range);
        case Action::Cast:
            return vec::cast(dst, a, static_cast<RoundMode>(step.variant), range);
        case Action::Unary:
            return vec::unary(static_cast<Op>(step.variant), dst, a, range, step.scalar);
        case Action::Binary:
            return vec::binary(static_cast<Op>(step.variant), dst, a, b, range);
        case Action::Index:
            return vec::count_up(dst, static_cast<double>(slice.column), range);
        case Action::Compare:
            return vec::compare(dst, a, second, static_cast<CMPMODE>(step.variant), range);
        case Action::Select:
            return vec::select(dst, bits, a, second,
                               second.tensor ? AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE
                                             : AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE,
                               range);
        default:
            return vec::duplicate(dst, vec::bits_of_number(step.scalar, dst.dtype), range);
    }
}

// Covers the slice with as few instructions as the operands' layouts allow.
void cover(const Step& step, const Slice& slice, const Place& result, const Place inputs[]) {
    const Place &a = inputs[0], &b = inputs[1];
    const auto issue = [&](uint64_t row, uint64_t column, const Range& range) {
        issue_elementwise(step, slice, at(result, row, column), at(a, row, column),
                          at(b, row, column), inputs[2].tensor, range);
    };
    if (result.form == Form::PerRow) return issue(0, 0, counted(slice.rows));
    if (result.form == Form::PerColumn) return issue(0, 0, counted(slice.columns));

    const auto is_dense = [&](const Place& place) {
        return place.form == Form::Full &&
               place.pitch == bytes_of(place.tensor.dtype, slice.columns);
    };
    if (is_dense(result) && (step.inputs[0] < 0 || is_dense(a)) &&
        (step.inputs[1] < 0 || is_dense(b))) {
        return issue(0, 0, counted(slice.rows * slice.columns));
    }
    const uint64_t lanes = vec::lanes_of(vec::wider(result.tensor.dtype, a.tensor.dtype));
    if (slice.rows <= vec::divide_up(slice.columns, lanes)) {
        for (uint64_t row = 0; row < slice.rows; ++row)
            issue(row, 0, counted(slice.columns, {}, along(a), along(b)));
        return;
    }
    for (uint64_t column = 0; column < slice.columns; column += lanes) {
        const uint64_t width = slice.columns - column < lanes ? slice.columns - column : lanes;
        issue(0, column,
              rows_of(static_cast<uint32_t>(width), slice.rows, down(result), down(a), down(b)));
    }
}

// Combines the repeats of each row into one.
void fold(ReduceType type, const Slice& slice, const Place& strip, const Place& rows) {
    const Op op = type == ReduceType::SUM ? Op::Add : type == ReduceType::MAX ? Op::Max : Op::Min;
    const uint32_t lanes = vec::lanes_of(rows.tensor.dtype);
    vec::copy(strip.tensor, rows.tensor, rows_of(lanes, slice.rows, down(strip), down(rows)));
    if (slice.rows < slice.valid / lanes) {
        barrier(Pipe::V);
        for (uint64_t row = 0; row < slice.rows; ++row) {
            const Tensor total = at(strip, row, 0);
            vec::binary(op, total, at(rows, row, lanes), total,
                        counted(slice.valid - lanes, {1, 0}, {}, {1, 0}));
        }
        return;
    }
    for (uint64_t column = lanes; column < slice.valid; column += lanes) {
        const uint64_t width = slice.valid - column < lanes ? slice.valid - column : lanes;
        barrier(Pipe::V);
        vec::binary(op, strip.tensor, at(rows, 0, column), strip.tensor,
                    rows_of(static_cast<uint32_t>(width), slice.rows, down(strip), down(rows),
                            down(strip)));
    }
}

void fetch(const Step& step, const Slice& slice, const Tensor& dst) {
    if (step.form == Form::Bits) {
        return vec::rearrange(dst, step.tensor[slice.column / 8],
                              {{vec::divide_up(slice.columns, 8), 1, 1}});
    }
    const bool per_row = step.form == Form::PerRow;
    vec::rearrange(dst, step.tensor[(per_row ? slice.row : slice.column) * step.stride],
                   {{per_row ? slice.rows : slice.columns, 1, step.stride}});
}

}  // namespace

void issue_step(const Step& step, const Slice& slice, const Place& result, const Place inputs[]) {
    const Place& source = inputs[0];
    const auto type = static_cast<ReduceType>(step.variant);
    switch (step.action) {
        case Action::Fetch:
            return fetch(step, slice, result.tensor);
        case Action::Deliver:
            return vec::rearrange(result.tensor, source.tensor, {{slice.rows, 1, 1}});
        case Action::Spread:
            return vec::fill_blocks(result.tensor, source.tensor, slice.rows);
        case Action::Fold:
            return fold(type, slice, result, source);
        case Action::Reduce: {
            const uint32_t lanes = source.form == Form::Strip ? vec::lanes_of(step.dtype)
                                                              : static_cast<uint32_t>(slice.valid);
            return vec::reduce_groups(type, vec::Group::Repeat, result.tensor, source.tensor,
                                      rows_of(lanes, slice.rows, {}, down(source)));
        }
        case Action::Pick:
            return vec::rearrange(result.tensor, source.tensor[slice.valid - 1],
                                  {{slice.rows, 1, pitch_in_elements(source)}});
        case Action::Shift:
            cover(step, slice, result, inputs);  // fills it with the scalar
            barrier(Pipe::V);
            return vec::rearrange(
                result.tensor[step.stride], source.tensor,
                {{slice.rows, pitch_in_elements(result), pitch_in_elements(source)},
                 {slice.columns - step.stride, 1, 1}});
        default:
            return cover(step, slice, result, inputs);
    }
}

}  // namespace emu::hl
