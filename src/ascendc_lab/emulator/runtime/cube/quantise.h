// What Fixpipe does to the sums on their way out: ReLU, then a cast or a quantisation.
#pragma once

#include <cstdint>

#include "cube/fixpipe.h"

namespace emu {

constexpr bool quantises_by_column(QuantMode_t mode) {
    return mode == VDEQF16 || mode == VQF322B8_PRE || mode == VREQ8;
}

// The core's saturation mode, in which infinities become the largest finite values and NaN zero.
bool saturates_floats();
void saturate(float* values, uint64_t count, DType target);

// Warns of a quantisation word whose scale the chip cannot use.
void check_scale(uint64_t word);

struct Conversion {
    DType from, to;
    QuantMode_t mode;
    bool relu;
    uint64_t scalar_word;
    bool saturates = saturates_floats();

    // Ends the launch unless the mode turns `from` into `to`.
    void check() const;

    // Converts `rows` rows of a strip 16 sums wide. Only the first `columns` words are read.
    void apply(const uint8_t* sums, uint32_t rows, const uint64_t* column_words, uint32_t columns,
               uint8_t* results) const;
};

}  // namespace emu
