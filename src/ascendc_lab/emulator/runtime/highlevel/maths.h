// Maths functions as formulas.
#pragma once

#include "highlevel/formula.h"

namespace emu::hl {

inline constexpr double kLn10 = 2.302585092994046;

// For the functions from Tanh to Sign, except Exp and Power.
Value maths(Function function, Value x);
Value taylor_exp(Value x, int terms);
Value power(Value base, Value exponent);
// On int32_t, wrapping as Mul does. A negative exponent gives the whole part of the true power.
Value integer_power(Value base, Value exponent);
Value remainder(Value x, Value y);

}  // namespace emu::hl
