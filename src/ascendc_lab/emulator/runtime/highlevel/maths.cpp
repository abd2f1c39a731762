#include "highlevel/maths.h"

namespace emu::hl {
namespace {

constexpr double kPi = 3.141592653589793, kLn2 = 0.6931471805599453;
constexpr double kInfinity = __builtin_inf(), kNan = __builtin_nan("");

Value is_negative(Value x) { return compare(x, CMPMODE::LT, 0); }
Value with_sign_of(Value x, Value magnitude) {
    return select(is_negative(x), -magnitude, magnitude);
}
Value nearest(Value x) { return rounded(x, RoundMode::CAST_RINT); }
Value whole_part(Value x) { return rounded(x, RoundMode::CAST_TRUNC); }

// (-1)^k for a whole number k.
Value alternating(Value k) { return (k - rounded(k * 0.5, RoundMode::CAST_FLOOR) * 2) * -2 + 1; }

// For |r| up to π/2.
Value sine_series(Value r) {
    return r * polynomial(square(r), {1, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880,
                                      -1.0 / 39916800, 1.0 / 6227020800});
}

// sin(x + turns × π). π comes in short parts, whose products with k are exact.
Value sine(Value x, double turns) {
    const Value k = nearest(x * (1 / kPi) + turns), multiple = k - turns;
    constexpr double parts[] = {0x1.92p1, 0x1.fap-11, 0x1.54p-19, 0x1.1p-30};
    for (const double part : parts) x = x - multiple * part;
    return sine_series(x - multiple * (kPi - parts[0] - parts[1] - parts[2] - parts[3])) *
           alternating(k);
}

// Halving the angle twice brings a tangent of up to 1 below 0.2.
Value small_arctangent(Value t) {
    for (int halving = 0; halving < 2; ++halving) t = t / (sqrt(square(t) + 1) + 1);
    return t * polynomial(square(t), {4, -4.0 / 3, 4.0 / 5, -4.0 / 7, 4.0 / 9});
}

Value arctangent(Value x) {
    const Value size = abs(x), angle = small_arctangent(binary(Op::Min, size, 1 / size));
    return with_sign_of(x, select(compare(size, CMPMODE::GT, 1), kPi / 2 - angle, angle));
}

// ln(1 + x), which keeps the digits of a small x by undoing the rounding of the sum.
Value ln_one_plus(Value x) {
    const Value sum = x + 1, corrected = ln(sum) * (x / (sum - 1));
    return select(compare(abs(sum - 1), CMPMODE::LT, 0.5),
                  select(compare(sum, CMPMODE::EQ, 1), x, corrected), ln(sum));
}

// For z ≥ 0. The polynomial is a least-squares fit of ln(erfc(z) / t) + z², within 6e-8.
Value erfc_of_positive(Value z) {
    const Value t = 2 / (z + 2);
    const Value fit =
        polynomial(t - 0.5, {-0.671794062, 1.34528539, 0.189366302, -0.375057498, -0.157664428,
                             0.279242271, 0.108985434, -0.26209914, -0.0322870693, 0.148791155});
    return t * exp(fit - square(z));
}

Value erf(Value x) {
    const Value size = abs(x), far = with_sign_of(x, 1 - erfc_of_positive(size));
    const Value series =
        polynomial(square(x), {1, -1.0 / 3, 1.0 / 10, -1.0 / 42, 1.0 / 216, -1.0 / 1320});
    return select(compare(size, CMPMODE::LT, 0.5), x * series * 1.1283791670955126, far);
}

// The asymptotic series hold from 4 up, so a smaller x takes 4 steps of the recurrence first.
Value lgamma_of_positive(Value x) {
    const Value is_small = compare(x, CMPMODE::LT, 4), z = select(is_small, x + 4, x),
                inverse = 1 / z;
    const Value series = inverse * polynomial(square(inverse), {1.0 / 12, -1.0 / 360, 1.0 / 1260});
    const Value stirling = (z - 0.5) * (ln(z) - 1) + (series + 0.4189385332046727);
    return stirling - ln(select(is_small, x * (x + 1) * (x + 2) * (x + 3), 1));
}

Value digamma_of_positive(Value x) {
    const Value z = x + 4, inverse = 1 / z;
    Value result =
        ln(z) - inverse * 0.5 - polynomial(square(inverse), {0, 1.0 / 12, -1.0 / 120, 1.0 / 252});
    for (int step = 0; step < 4; ++step) result = result - 1 / (x + step);
    return result;
}

// Both reflect a negative x to 1 - x.
Value lgamma(Value x) {
    const Value negative = is_negative(x),
                positive = lgamma_of_positive(select(negative, 1 - x, x));
    const Value reflection = ln(kPi / abs(sine_series((x - nearest(x)) * kPi)));
    return select(compare(abs(x), CMPMODE::EQ, kInfinity), abs(x),
                  select(negative, reflection - positive, positive));
}

Value digamma(Value x) {
    const Value negative = is_negative(x),
                positive = digamma_of_positive(select(negative, 1 - x, x));
    const Value offset = x - nearest(x),
                cotangent = sine_series((0.5 - abs(offset)) * kPi) / sine_series(offset * kPi);
    return select(negative,
                  select(compare(offset, CMPMODE::NE, 0), positive - cotangent * kPi, kNan),
                  positive);
}

Value sinh(Value x) {
    const Value series = x * polynomial(square(x), {1, 1.0 / 6, 1.0 / 120, 1.0 / 5040});
    return select(compare(abs(x), CMPMODE::LT, 0.5), series, exp(x - kLn2) - exp(-kLn2 - x));
}

// The quotient that the API reference gives. Past 9 it rounds to 1.
Value tanh(Value x) {
    const Value grown = exp(max(min(x, 9), -9) * 2);
    return (grown - 1) / (grown + 1);
}

}  // namespace

Value maths(Function function, Value x) {
    switch (function) {
        case Function::Tanh:
            return tanh(x);
        case Function::Sinh:
            return sinh(x);
        case Function::Cosh:
            return exp(x - kLn2) + exp(-kLn2 - x);
        case Function::Asinh:
            return with_sign_of(x, ln_one_plus(abs(x) + square(x) / (sqrt(square(x) + 1) + 1)));
        case Function::Acosh:
            return ln_one_plus(x - 1 + sqrt(x - 1) * sqrt(x + 1));
        case Function::Atanh:
            return with_sign_of(x, ln_one_plus(abs(x) * 2 / (1 - abs(x))) * 0.5);
        case Function::Sin:
            return sine(x, 0);
        case Function::Cos:
            return sine(x, 0.5);
        case Function::Tan:
            return sine(x, 0) / sine(x, 0.5);
        case Function::Asin:
            return small_arctangent(x / (sqrt((1 - x) * (x + 1)) + 1)) * 2;
        case Function::Acos:
            return arctangent(sqrt((1 - x) / (x + 1))) * 2;
        case Function::Atan:
            return arctangent(x);
        case Function::Erf:
            return erf(x);
        case Function::Erfc: {
            const Value tail = erfc_of_positive(abs(x));
            return select(is_negative(x), 2 - tail, tail);
        }
        case Function::Lgamma:
            return lgamma(x);
        case Function::Digamma:
            return digamma(x);
        case Function::Log:
            return ln(x);
        case Function::Log2:
            return ln(x) * (1 / kLn2);
        case Function::Log10:
            return ln(x) * (1 / kLn10);
        case Function::Floor:
            return rounded(x, RoundMode::CAST_FLOOR);
        case Function::Ceil:
            return rounded(x, RoundMode::CAST_CEIL);
        case Function::Round:
            return nearest(x);
        case Function::Trunc:
            return whole_part(x);
        case Function::Frac:
            return x - whole_part(x);
        case Function::Sign:
            return with_sign_of(x, select(compare(x, CMPMODE::NE, 0), x.formula->constant(1), 0));
        default:
            __builtin_unreachable();
    }
}

Value taylor_exp(Value x, int terms) {
    if (terms == 0) return exp(x);
    const Value whole = rounded(x, RoundMode::CAST_FLOOR);
    const Value fraction = select(compare(abs(x), CMPMODE::LT, kInfinity), x - whole, 0);
    Value series = fraction * (1.0 / terms) + 1;
    for (int term = terms - 1; term > 0; --term) series = series * fraction * (1.0 / term) + 1;
    return exp(whole) * series;
}

Value power(Value base, Value exponent) {
    const Value size = abs(base);
    // 1 to any power and anything to the power 0 are 1, even where the product is NaN.
    const Value is_one =
        binary(Op::Max, select(compare(size, CMPMODE::EQ, 1), base.formula->constant(1), 0),
               select(compare(exponent, CMPMODE::EQ, 0), base.formula->constant(1), 0));
    const Value magnitude = exp(select(compare(is_one, CMPMODE::EQ, 0), ln(size) * exponent, 0));
    const Value parity =
        alternating(select(compare(abs(exponent), CMPMODE::LT, kInfinity), exponent, 0));
    const Value signed_result =
        select(compare(whole_part(exponent), CMPMODE::EQ, exponent), magnitude * parity, kNan);
    return select(is_negative(base), signed_result, magnitude);
}

Value integer_power(Value base, Value exponent) {
    // Under a negative exponent only 1 and -1 leave a whole part, and their sign needs only bit 0.
    const Value is_inverse = -unary(Op::ShiftRight, exponent, 31);
    const Value is_unit = 1 - min(square(square(min(max(base, -2), 2)) - 1), 1);
    Value result = 1 - is_inverse * (1 - is_unit);
    for (int bit = 0; bit < 31; ++bit) {
        const Value rest = unary(Op::ShiftRight, exponent, 1);
        result = result * ((exponent - rest * 2) * (base - 1) + 1);
        exponent = rest;
        base = square(base);
    }
    return result;
}

// A quotient that rounds up to a whole number takes one |y| too many, which is given back.
Value remainder(Value x, Value y) {
    const Value size = abs(x), unit = abs(y), rest = size - whole_part(size / unit) * unit;
    return select(compare(size, CMPMODE::LT, unit), x,
                  with_sign_of(x, select(is_negative(rest), rest + unit, rest)));
}

}  // namespace emu::hl
