#include "highlevel/elementwise.h"

#include "emu/finding.h"
#include "highlevel/maths.h"

namespace emu::hl {
namespace {

Value swish(Value x, double beta) { return x / (exp(x * -beta) + 1); }

// The usual approximation by tanh, rewritten as a sigmoid.
Value gelu(Value x) { return x / (exp((square(x) * 0.044715 + 1) * x * -1.5957691216057308) + 1); }

// x times a parabola that rises from 0 to 1.
Value faster_gelu_v2(Value x) {
    const Value size = abs(x), rise = square(min(size * 0.7071, 1.769) - 1.769) * -0.1444 + 0.5;
    return size * rise + x * 0.5;
}

Value exclusive_or(Value a, Value b) {
    return binary(Op::And, binary(Op::Or, a, b), unary(Op::Not, binary(Op::And, a, b)));
}

Value evaluate(Function function, Formula& formula, const Arguments& arguments) {
    const Value x = formula.input(arguments.first, Form::Full);
    const auto second = [&] { return formula.input(arguments.second, Form::Full); };
    switch (function) {
        case Function::Sigmoid:
            return 1 / (exp(-x) + 1);
        case Function::Silu:
            return swish(x, 1);
        case Function::Swish:
            return swish(x, arguments.parameter);
        case Function::Gelu:
            return gelu(x);
        case Function::FasterGelu:
            return swish(x, 1.702);
        case Function::FasterGeluV2:
            return faster_gelu_v2(x);
        case Function::GeGLU:
            return x * gelu(second());
        case Function::SwiGLU:
            return x * swish(second(), arguments.parameter);
        case Function::ReGlu:
            return x * unary(Op::Relu, second());
        case Function::Exp:
            return taylor_exp(x, static_cast<int>(arguments.parameter));
        case Function::Power:
            return power(x, second());
        case Function::Fmod:
            return remainder(x, second());
        case Function::ClampMin:
            return max(x, arguments.parameter);
        case Function::ClampMax:
            return min(x, arguments.parameter);
        case Function::Axpy:
            return x * arguments.parameter + second();
        case Function::Xor:
            return exclusive_or(x, second());
        default:
            return maths(function, x);
    }
}

// The API reference forbids most of these in place. Silu and Swish have no scratch but dst.
void check_in_place(Function function, const Tensor& dst, const vec::Source& source) {
    const bool is_allowed = (function >= Function::Gelu && function <= Function::FasterGeluV2) ||
                            function == Function::Axpy;
    if (is_allowed || !source.tensor || source.tensor->address != dst.address) return;
    Finding finding("operand-overlap", say("{} is used in place, which the API reference forbids",
                                           current_origin().api));
    finding
        .note(say(
            "on a device it may keep intermediate values in dst while it still needs the source"))
        .fix(say("write the result to a second buffer"));
    function == Function::Silu || function == Function::Swish ? finding.error() : finding.warning();
}

}  // namespace

void apply(Function function, const Tensor& dst, const Arguments& arguments, uint64_t count,
           Workspace work) {
    if (!work.measured && count && core_has(Pipe::V)) {
        check_in_place(function, dst, arguments.first);
        check_in_place(function, dst, arguments.second);
    }
    const bool keeps_type = arguments.keeps_half || function <= Function::Swish ||
                            function == Function::Log || function == Function::Xor;
    Formula formula(keeps_type ? dst.dtype : DType::Float, count);
    formula.output(dst, evaluate(function, formula, arguments));
    formula.run(work);
}

void arange(const Tensor& dst, double first, double step, uint64_t count) {
    Formula formula(dst.dtype == DType::Half ? DType::Float : dst.dtype, count);
    formula.output(dst, formula.column_index() * step + first);
    formula.run({});
}

}  // namespace emu::hl
