// Finds sums that half is too short for.
#pragma once

#include <cstdint>

namespace emu::vec {

// Reports half-accumulation if `rounded` has overflowed, or is off by over 1% of `magnitude`, the
// sum of the terms' absolute values.
void check_half_sum(float rounded, double exact, double magnitude, uint64_t terms);

// Call before each step of `total += term` on half tensors. It follows their first block only.
void follow_running_sum(uint64_t address, const uint8_t* total, const uint8_t* term,
                        uint32_t count);

}  // namespace emu::vec
