// Records the steps of a formula.
#include "highlevel/formula.h"

#include "emu/finding.h"

namespace emu::hl {
namespace {

using AscendC::ReduceType;

Step derived(Action action, Value from) {
    const Step& source = from.formula->step_of(from);
    return {action, source.form, source.dtype, {from.step, -1, -1}};
}

Form form_of(Value value) { return value.formula->step_of(value).form; }

Value reshaped(Action action, Value from, Form form) {
    Step step = derived(action, from);
    step.form = form;
    return from.formula->add(step);
}

// A per-row value reaches whole rows through Brcb.
Value spread(Value value) {
    return form_of(value) == Form::PerRow ? reshaped(Action::Spread, value, Form::Blocks) : value;
}

// A half instruction takes a half scalar.
double as_scalar_of(Value value, double scalar) {
    return value.formula->step_of(value).dtype == DType::Half ? static_cast<double>(half(scalar))
                                                              : scalar;
}

Step external(Action action, Form form, const Tensor& tensor, uint64_t stride) {
    Step step{action, form, tensor.dtype};
    step.tensor = tensor;
    step.stride = stride;
    step.is_external = action == Action::Input;
    return step;
}

}  // namespace

void require_whole_blocks(uint64_t length, DType dtype) {
    if (bytes_of(dtype, length) % vec::kBlockBytes == 0) return;
    Finding("row-pitch", say("{} is given rows of {} elements, which is {} bytes",
                             current_origin().api, length, bytes_of(dtype, length)))
        .fix(say("pad each row to a multiple of 32 bytes: {} elements",
                 vec::round_up(length, 256 / bits_of(dtype))))
        .fault();
}

void expect_whole_blocks(Shape shape, DType dtype) {
    vec::expect(shape.rows > 1 || bytes_of(dtype, shape.columns) % vec::kBlockBytes == 0,
                "columns * sizeof(T) % 32 == 0", {{"columns", shape.columns}});
}

void expect_basic_block(Shape shape) {
    vec::expect(shape.rows % 8 == 0 && shape.columns % 64 == 0 && shape.columns < 2048,
                "!isBasicBlock || (rows % 8 == 0 && columns % 64 == 0 && columns < 2048)",
                {{"rows", shape.rows}, {"columns", shape.columns}});
}

void require_plausible(Shape shape, Workspace work) {
    if (work.measured) return;
    vec::require_plausible_size(static_cast<double>(shape.rows) *
                                static_cast<double>(shape.columns ? shape.columns : 1));
}

Formula::Formula(DType compute_type, Shape matrix) : dtype(compute_type), shape(matrix) {
    if (shape.valid <= shape.columns) return;
    invalid_argument(say("{} is given {} valid elements in rows of {}", current_origin().api,
                         shape.valid, shape.columns),
                     say("give the padded length of a row first, then its original length"));
}

Formula::Formula(DType compute_type, uint64_t count)
    : dtype(compute_type), shape{1, count, count}, is_elementwise(true) {}

Value Formula::add(const Step& step) {
    steps_.push_back(step);
    return {this, static_cast<int>(steps_.size()) - 1};
}

Value Formula::converted(Value value, DType to) {
    const DType from = step_of(value).dtype;
    if (from == to) return value;
    const uint32_t modes = vec::cast_modes(from, to);
    if (modes == 0 || (from == DType::Int32 && to == DType::Half)) {
        return converted(
            converted(value, bits_of(from) <= 8 || bits_of(to) <= 8 ? DType::Half : DType::Float),
            to);
    }
    Step step = derived(Action::Cast, value);
    step.dtype = to;
    step.variant = static_cast<uint8_t>(modes & 1 ? RoundMode::CAST_NONE : RoundMode::CAST_RINT);
    return add(step);
}

Value Formula::input(const Tensor& tensor, uint64_t pitch) {
    if (pitch == 0) pitch = shape.columns;
    if (shape.rows > 1) require_whole_blocks(pitch, tensor.dtype);
    return converted(
        add(external(Action::Input, Form::Full, tensor, bytes_of(tensor.dtype, pitch))), dtype);
}

Value Formula::input(vec::Source source, Form form) {
    if (!source.tensor) return constant(source.scalar, form);
    if (form == Form::Full) return input(*source.tensor);
    return form == Form::PerRow ? per_row(*source.tensor) : per_column(*source.tensor);
}

Value Formula::per_row(const Tensor& tensor, bool is_packed) {
    const uint64_t stride = is_packed ? 1 : vec::kBlockBytes / bytes_of(tensor.dtype);
    return converted(add(external(Action::Fetch, Form::PerRow, tensor, stride)), dtype);
}

Value Formula::per_column(const Tensor& tensor, uint64_t stride) {
    return converted(
        add(external(stride == 1 ? Action::Input : Action::Fetch, Form::PerColumn, tensor, stride)),
        dtype);
}

Value Formula::bits(const Tensor& bytes) {
    return add(external(Action::Fetch, Form::Bits, bytes, 1));
}

Value Formula::constant(double value, Form form) {
    Step step{Action::Constant, form, dtype};
    step.scalar = value;
    return add(step);
}

Value Formula::column_index() { return add({Action::Index, Form::Full, dtype}); }

// The instruction that made the value writes it in place, if it is the latest one.
void Formula::store(Value value, const Tensor& tensor, uint64_t stride) {
    const bool is_latest = value.step + 1 == static_cast<int>(steps_.size());
    if (!is_latest || steps_.back().is_external) add(derived(Action::Copy, value));
    steps_.back().is_external = true;
    steps_.back().tensor = tensor;
    steps_.back().stride = stride;
}

void Formula::output(const Tensor& tensor, Value value, uint64_t pitch) {
    if (pitch == 0) pitch = shape.columns;
    if (shape.rows > 1) require_whole_blocks(pitch, tensor.dtype);
    value = converted(value, tensor.dtype);
    if (form_of(value) != Form::Full) value = reshaped(Action::Copy, spread(value), Form::Full);
    store(value, tensor, bytes_of(tensor.dtype, pitch));
}

void Formula::output_per_row(const Tensor& tensor, Value value, bool is_packed) {
    value = converted(value, tensor.dtype);
    store(is_packed ? add(derived(Action::Deliver, value)) : spread(value), tensor,
          vec::kBlockBytes);
}

Value unary(Op op, Value value, double scalar) {
    Step step = derived(Action::Unary, value);
    step.variant = static_cast<uint8_t>(op);
    step.scalar = as_scalar_of(value, scalar);
    return value.formula->add(step);
}

Value binary(Op op, Value left, Value right) {
    const Form form = form_of(left) == form_of(right) ? form_of(left) : Form::Full;
    if (form == Form::Full) {
        left = spread(left);
        right = spread(right);
    }
    Step step = derived(Action::Binary, left);
    step.form = form;
    step.inputs[1] = right.step;
    step.variant = static_cast<uint8_t>(op);
    return left.formula->add(step);
}

Value rounded(Value value, RoundMode mode) {
    Step step = derived(Action::Cast, value);
    step.variant = static_cast<uint8_t>(mode);
    return value.formula->add(step);
}

Value compare(Value left, CMPMODE mode, double right) {
    return left.formula->add({Action::Compare,
                              Form::Bits,
                              DType::UInt8,
                              {left.step, -1, -1},
                              right,
                              static_cast<uint8_t>(mode)});
}

Value compare(Value left, CMPMODE mode, Value right) {
    return left.formula->add({Action::Compare,
                              Form::Bits,
                              DType::UInt8,
                              {left.step, right.step, -1},
                              0,
                              static_cast<uint8_t>(mode)});
}

Value select(Value bits, Value if_set, Value otherwise) {
    return bits.formula->add({Action::Select,
                              Form::Full,
                              bits.formula->dtype,
                              {if_set.step, otherwise.step, bits.step}});
}

Value select(Value bits, Value if_set, double otherwise) {
    return bits.formula->add(
        {Action::Select, Form::Full, bits.formula->dtype, {if_set.step, -1, bits.step}, otherwise});
}

Value reduce(ReduceType type, Value rows) {
    Formula& formula = *rows.formula;
    const auto reduced = [&](Action action, Form form) {
        Step step = derived(action, rows);
        step.form = form;
        step.variant = static_cast<uint8_t>(type);
        return formula.add(step);
    };
    if (formula.shape.valid > vec::lanes_of(formula.dtype))
        rows = reduced(Action::Fold, Form::Strip);
    return reduced(Action::Reduce, Form::PerRow);
}

Value scan(Op op, double identity, Value rows) {
    for (uint64_t distance = 1; distance < rows.formula->shape.valid; distance *= 2) {
        Step step = derived(Action::Shift, rows);
        step.scalar = identity;
        step.stride = distance;
        rows = binary(op, rows, rows.formula->add(step));
    }
    return rows;
}

Value last_column(Value rows) { return reshaped(Action::Pick, rows, Form::PerRow); }

Value polynomial(Value x, std::initializer_list<double> coefficients) {
    const double* coefficient = coefficients.end() - 2;
    Value result = x * coefficient[1] + coefficient[0];
    while (coefficient != coefficients.begin()) result = result * x + *--coefficient;
    return result;
}

}  // namespace emu::hl
