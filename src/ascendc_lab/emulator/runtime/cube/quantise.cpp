#include "cube/quantise.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstring>

#include "cube/fractal.h"
#include "cube/rules.h"
#include "vector/convert.h"
#include "vector/modes.h"

namespace emu {
namespace {

// The fields of a 64-bit quantisation word.
struct Quantiser {
    explicit Quantiser(uint64_t word = 0)
        : scale(bit_cast<float>(static_cast<uint32_t>(word) & 0xffffe000u)),  // 10 fraction bits
          shift(word >> 36 & 1 ? static_cast<int>(word >> 32 & 15) + 1 : 0),
          offset(static_cast<float>(static_cast<int>((word >> 37 & 511) ^ 256) - 256)),
          is_signed(word >> 46 & 1) {}

    float widen(int32_t sum) const {
        return static_cast<float>(shift ? std::clamp(sum >> shift, -32768, 32767) : sum);
    }
    uint8_t to_byte(float scaled) const {
        const float whole = std::isnan(scaled) ? 0 : std::rint(std::clamp(scaled, -256.0f, 255.0f));
        const float lowest = is_signed ? -128 : 0;
        return static_cast<uint8_t>(
            static_cast<int>(std::clamp(whole + offset, lowest, lowest + 255)));
    }

    float scale;
    int shift;
    float offset;
    bool is_signed;
};

// The mode that turns `from` into `to` without a word for each column.
QuantMode_t scalar_mode_for(DType from, DType to) {
    if (from == to) return NoQuant;
    if (to == DType::BFloat16) return F322BF16;
    if (to == DType::Half) return from == DType::Float ? F322F16 : DEQF16;
    return from == DType::Float ? QF322B8_PRE : REQ8;
}

constexpr const char* kModeNames[] = {"NoQuant",      "F322F16", "F322BF16",
                                      "DEQF16",       "VDEQF16", "QF322B8_PRE",
                                      "VQF322B8_PRE", "REQ8",    "VREQ8"};

}  // namespace

bool saturates_floats() { return vec::saturates(AscendC::SaturationMode::FLOAT); }

void saturate(float* values, uint64_t count, DType target) {
    const float largest = target == DType::Half       ? 65504.0f
                          : target == DType::BFloat16 ? 0x1.fep127f
                                                      : FLT_MAX;
    for (float* value = values; value < values + count; ++value) {
        *value = std::isnan(*value) ? 0 : std::clamp(*value, -largest, largest);
    }
}

void check_scale(uint64_t word) {
    const auto scale = bit_cast<float>(static_cast<uint32_t>(word));
    if (scale == 0 || std::isnormal(scale)) return;
    warn_of_rule("invalid-argument", say("a scale that is infinite, NaN or subnormal"),
                 say("put the bits of a float in the low half of each quantisation word"));
}

void Conversion::check() const {
    const QuantMode_t fitting = scalar_mode_for(from, to);
    if (mode == fitting && mode > F322BF16) check_scale(scalar_word);
    if (mode == fitting || (quantises_by_column(mode) && mode == fitting + 1)) return;
    Finding("dtype-mismatch",
            say("quantPre is {}, which does not turn {} into {}",
                mode <= VREQ8 ? Text(kModeNames[mode]) : say("a mode that Atlas A2/A3 lacks"),
                name_of(from), name_of(to)))
        .note(say("the mode is never deduced from the tensors' types"))
        .fix(say("set quantPre to QuantMode_t::{}", kModeNames[fitting]))
        .fault();
}

void Conversion::apply(const uint8_t* sums, uint32_t rows, const uint64_t* column_words,
                       uint32_t columns, uint8_t* results) const {
    const bool scales = mode > F322BF16;
    Quantiser quantisers[kSumColumns];
    for (uint32_t column = 0; scales && column < columns; ++column) {
        quantisers[column] = Quantiser(column_words ? column_words[column] : scalar_word);
    }
    const uint64_t row_bytes = bytes_of(to, kSumColumns);
    for (uint32_t row = 0; row < rows; ++row, results += row_bytes) {
        int32_t bits[kSumColumns];
        std::memcpy(bits, sums + row * sizeof bits, sizeof bits);
        if (relu) {
            // A float has its sign where an integer does; above -infinity's bits lie only NaNs.
            const int32_t most_negative = from == DType::Float ? bit_cast<int32_t>(-INFINITY) : -1;
            for (int32_t& value : bits) value = value <= most_negative ? 0 : value;
        }
        float values[kSumColumns];
        std::memcpy(values, bits, sizeof bits);
        for (uint32_t column = 0; scales && column < kSumColumns; ++column) {
            const Quantiser& quantiser = quantisers[column];
            if (from == DType::Int32) values[column] = quantiser.widen(bits[column]);
            values[column] *= quantiser.scale;
            if (to != DType::Half) results[column] = quantiser.to_byte(values[column]);
        }
        if (mode == NoQuant) std::memcpy(results, bits, sizeof bits);
        if (saturates) saturate(values, kSumColumns, to);
        if (to == DType::Half) from_float(values, reinterpret_cast<half*>(results), kSumColumns);
        if (to == DType::BFloat16)
            from_float(values, reinterpret_cast<bfloat16_t*>(results), kSumColumns);
    }
}

}  // namespace emu
