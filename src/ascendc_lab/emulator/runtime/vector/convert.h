// Bulk conversions between float and the 16-bit types, rounding to nearest even.
#pragma once

#include <cstddef>

#include "emu/half.h"

namespace emu {

// The two ranges must not overlap.
void to_float(const half* source, float* target, size_t count);
void to_float(const bfloat16_t* source, float* target, size_t count);
void from_float(const float* source, half* target, size_t count);
void from_float(const float* source, bfloat16_t* target, size_t count);

}  // namespace emu
