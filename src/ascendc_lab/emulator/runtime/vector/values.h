// Reads packed elements as float or int64_t, and writes them back with the chip's rounding.
#pragma once

#include "vector/state.h"

namespace emu::vec {

constexpr bool is_integer(DType dtype) { return dtype < DType::Half; }

// `count` is at most kChunkElements in all of these.
// Returns `spare`, filled, or the data itself when that is float already.
const float* read_floats(DType dtype, const uint8_t* data, uint32_t count, float* spare);
void read_integers(DType dtype, const uint8_t* data, uint32_t count, int64_t* values);

void write_floats(DType dtype, uint8_t* data, uint32_t count, const float* values,
                  Saturation saturation, Rounding rounding = Rounding::nearest_even);
void write_integers(DType dtype, uint8_t* data, uint32_t count, const int64_t* values,
                    bool saturates);

float round_to_whole(float value, Rounding rounding);

}  // namespace emu::vec
