// Writes a high-level API as a formula, and runs it as basic instructions.
//
//     Formula formula(DType::Float, shape);
//     const Value x = formula.input(src), e = exp(x - row_max(x));
//     formula.output(dst, e / row_sum(e));
//     formula.run(work);
//
// Each operator records one instruction. `run` gives the intermediate values places in the scratch,
// and goes through the data in slices as large as the scratch allows.
#pragma once

#include <vector>

#include "highlevel/workspace.h"
#include "vector/arithmetic.h"
#include "vector/cast.h"
#include "vector/compare.h"
#include "vector/lanes.h"
#include "vector/reduce.h"

namespace emu::hl {

using AscendC::CMPMODE;
using AscendC::RoundMode;
using vec::Op;

enum class Form : uint8_t {
    Full,
    PerColumn,
    PerRow,
    Blocks,  // PerRow, with each value filling a block
    Strip,   // one repeat for each row
    Bits,    // one for each element; only where there is a single row
};

// clang-format off
enum class Action : uint8_t {
    Input, Constant, Index, Copy, Cast, Unary, Binary, Compare, Select,
    Fetch, Deliver, Spread, Fold, Reduce, Shift, Pick
};
// clang-format on

struct Step {
    Action action;
    Form form;
    DType dtype;
    int inputs[3] = {-1, -1, -1};
    double scalar = 0;
    uint8_t variant = 0;  // an Op, RoundMode, CMPMODE or ReduceType
    // Bytes between the rows of `tensor`, or elements between the values of a Fetch or a Shift.
    uint64_t stride = 0;
    bool is_external = false;  // the result lies in `tensor`, not in the scratch
    Tensor tensor = {};
    int slot = -1;
};

// Whether the API reference lets an output share memory with an input.
enum class InPlace : bool { Forbidden, Allowed };

class Formula;

struct Value {
    Formula* formula;
    int step;
};

class Formula {
public:
    Formula(DType compute_type, Shape matrix);
    // For element-wise work, which may be sliced anywhere.
    Formula(DType compute_type, uint64_t count);

    // Inputs and outputs convert from and to the compute type. A pitch of 0 is the row length.
    Value input(const Tensor& tensor, uint64_t pitch = 0);
    Value input(vec::Source source, Form form);
    Value per_row(const Tensor& tensor, bool is_packed = true);
    Value per_column(const Tensor& tensor, uint64_t stride = 1);
    Value bits(const Tensor& bytes);
    Value constant(double value, Form form = Form::Full);
    Value column_index();
    void output(const Tensor& tensor, Value value, uint64_t pitch = 0);
    void output_per_row(const Tensor& tensor, Value value, bool is_packed = true);

    void run(Workspace work, InPlace in_place = InPlace::Allowed);

    Value add(const Step& step);
    const Step& step_of(Value value) const { return steps_[value.step]; }

    const DType dtype;
    const Shape shape;
    const bool is_elementwise = false;

private:
    Value converted(Value value, DType to);
    void store(Value value, const Tensor& tensor, uint64_t stride);

    std::vector<Step> steps_;
};

Value unary(Op op, Value value, double scalar = 0);
Value binary(Op op, Value left, Value right);
Value rounded(Value value, RoundMode mode);
Value compare(Value left, CMPMODE mode, double right);
Value compare(Value left, CMPMODE mode, Value right);
Value select(Value bits, Value if_set, Value otherwise);
Value select(Value bits, Value if_set, double otherwise);
Value reduce(AscendC::ReduceType type, Value rows);
// The running result of `op` along each row, for which `identity` changes nothing.
Value scan(Op op, double identity, Value rows);
Value last_column(Value rows);
// Coefficients run from the constant term up.
Value polynomial(Value x, std::initializer_list<double> coefficients);

inline Value operator+(Value a, Value b) { return binary(Op::Add, a, b); }
inline Value operator-(Value a, Value b) { return binary(Op::Sub, a, b); }
inline Value operator*(Value a, Value b) { return binary(Op::Mul, a, b); }
inline Value operator/(Value a, Value b) { return binary(Op::Div, a, b); }
inline Value operator+(Value a, double b) { return unary(Op::Adds, a, b); }
inline Value operator-(Value a, double b) { return a + -b; }
inline Value operator*(Value a, double b) { return unary(Op::Muls, a, b); }
inline Value operator-(Value a) { return a * -1; }
inline Value operator-(double a, Value b) { return -b + a; }
inline Value operator/(double a, Value b) {
    return b.formula->constant(a, b.formula->step_of(b).form) / b;
}
inline Value abs(Value x) { return unary(Op::Abs, x); }
inline Value exp(Value x) { return unary(Op::Exp, x); }
inline Value ln(Value x) { return unary(Op::Ln, x); }
inline Value sqrt(Value x) { return unary(Op::Sqrt, x); }
inline Value square(Value x) { return x * x; }
inline Value min(Value x, double bound) { return unary(Op::Mins, x, bound); }
inline Value max(Value x, double bound) { return unary(Op::Maxs, x, bound); }
inline Value max(Value a, Value b) { return binary(Op::Max, a, b); }
inline Value row_sum(Value rows) { return reduce(AscendC::ReduceType::SUM, rows); }
inline Value row_max(Value rows) { return reduce(AscendC::ReduceType::MAX, rows); }
inline Value row_mean(Value rows) {
    return row_sum(rows) * (1.0 / static_cast<double>(rows.formula->shape.valid));
}

// Scratch of at least `least` bytes and at most `most`. It is empty while measuring.
Tensor take_scratch(Workspace work, uint64_t least, uint64_t most);
// A mere warning suits a source that may be read in full before the scratch is written.
void check_scratch_is_apart(const Tensor& scratch, uint64_t bytes, const Tensor& operand,
                            uint64_t operand_bytes, bool is_error);

// For formulas that hand `count` elements from one to the next. `run(intermediate, workspace)` is
// called once to measure them, and again with the scratch divided between the two.
template <typename Run>
void run_with_intermediate(DType dtype, uint64_t count, Workspace work, const Run& run) {
    if (count == 0 || (!work.measured && !core_has(Pipe::V))) return;
    Needs needs;
    run(local_tensor(Memory::UB, 0, dtype), Workspace{nullptr, &needs});
    const uint64_t bytes = vec::round_up(bytes_of(dtype, count), vec::kBlockBytes);
    const Tensor scratch = take_scratch(work, bytes + needs.least, bytes + needs.most);
    const Tensor rest = scratch.plus_bytes(bytes);
    if (!work.measured) run(scratch.as(dtype), Workspace{&rest});
}

void require_whole_blocks(uint64_t length, DType dtype);
// For a single row, which the emulator can compute at any length. `input` checks the others.
void expect_whole_blocks(Shape shape, DType dtype);

// `run` checks this too, which is too late for a formula that records steps for each row.
void require_plausible(Shape shape, Workspace work);

// Issues one step for rows [row, row + rows) and columns [column, column + columns).
struct Slice {
    uint64_t row, rows, column, columns, valid;
};
struct Place {
    Tensor tensor;
    Form form = Form::Full;
    uint64_t pitch = 0;  // in bytes
};
void issue_step(const Step& step, const Slice& slice, const Place& result, const Place inputs[]);

}  // namespace emu::hl
