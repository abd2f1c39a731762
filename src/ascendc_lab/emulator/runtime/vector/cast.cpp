// Cast, and the conversions that scale by what SetDeqScale gave.
#include "vector/cast.h"

#include <cstring>

#include "emu/finding.h"
#include "vector/scalar.h"
#include "vector/sweep.h"
#include "vector/values.h"

namespace emu::vec {
namespace {

using AscendC::RoundMode;

constexpr const char* kModeNames[] = {"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                      "CAST_ROUND", "CAST_TRUNC", "CAST_ODD"};

void require_mode(DType from, DType to, RoundMode mode) {
    const uint32_t modes = cast_modes(from, to);
    const int index = static_cast<int>(mode);
    if (mode > RoundMode::CAST_ODD) unsupported(say("Cast with the rounding mode {}", index));
    if (modes >> index & 1) return;
    Finding("unsupported-dtype", say("A2 has no Cast from {} to {} with {}", name_of(from),
                                     name_of(to), kModeNames[index]))
        .fix(modes == 1 ? say("use CAST_NONE")
                        : say("use CAST_RINT, CAST_ROUND, CAST_FLOOR, CAST_CEIL or CAST_TRUNC"))
        .fault();
}

void convert(const Chunk& chunk, DType from, DType to, Rounding rounding, Saturation saturation) {
    float floats[kChunkElements];
    if (from == DType::Int32 || from == DType::Int64) {
        int64_t integers[kChunkElements];
        read_integers(from, chunk.src[0], chunk.count, integers);
        if (is_integer(to))
            return write_integers(to, chunk.dst, chunk.count, integers, saturation.casts);
        for (uint32_t i = 0; i < chunk.count; ++i) {
            floats[i] = rounding == Rounding::nearest_even
                            ? static_cast<float>(integers[i])
                            : bit_cast<float>(SingleFormat::from(integers[i], rounding));
        }
        return write_floats(to, chunk.dst, chunk.count, floats, saturation);
    }
    const float* values = read_floats(from, chunk.src[0], chunk.count, floats);
    if (from == to) {
        // The chip turns -0 into +0 here, as adding 0 does.
        for (uint32_t i = 0; i < chunk.count; ++i)
            floats[i] = round_to_whole(values[i], rounding) + 0.0f;
        values = floats;
    }
    write_floats(to, chunk.dst, chunk.count, values, saturation, rounding);
}

template <typename T>
const T& required(const std::optional<T>& setting, const char* call) {
    if (setting) return *setting;
    invalid_argument(say("{} scales by a value that has not been set", current_origin().api),
                     say("call {} first", call));
}

void scale_to_half(const Tensor& dst, const Tensor& src, const Range& range) {
    const float scale = deq_scale();
    const Saturation saturation = unit_state().saturation;
    Sweep sweep("vconv_deq", "cast", range, src.dtype);
    sweep.writes(dst);
    sweep.reads("src", src);
    sweep.issue([&](const Chunk& chunk) {
        float values[kChunkElements];
        read_floats(src.dtype, chunk.src[0], chunk.count, values);
        for (uint32_t i = 0; i < chunk.count; ++i) values[i] *= scale;
        write_floats(dst.dtype, chunk.dst, chunk.count, values, saturation);
    });
}

// The scale is in bits 0 to 31, the offset in bits 37 to 45, and the sign mode in bit 46.
uint64_t pack_deq_word(float scale, int16_t offset, bool is_signed) {
    return bit_cast<uint32_t>(scale) | static_cast<uint64_t>(offset & 0x1ff) << 37 |
           uint64_t{is_signed} << 46;
}

bool is_signed(uint64_t word) { return word >> 46 & 1; }

uint8_t quantise(int16_t value, uint64_t word) {
    const float scale =
        bit_cast<float>(static_cast<uint32_t>(word) & 0xffffe000);  // 10 bits of fraction
    const int offset = (static_cast<int>(word >> 37 & 0x1ff) ^ 0x100) - 0x100;
    const float scaled = value * scale + static_cast<float>(offset);
    uint8_t result = 0;
    write_floats(is_signed(word) ? DType::Int8 : DType::UInt8, &result, 1, &scaled, {});
    return result;
}

}  // namespace

float deq_scale() { return required(unit_state().deq_scale, "SetDeqScale(half scale)"); }

void set_deq_scale(half scale) { unit_state().deq_scale = scale; }

void set_deq_scale(float scale, int16_t offset, bool is_signed) {
    unit_state().deq_word = pack_deq_word(scale, offset, is_signed);
}

void set_deq_table(const Tensor& table, const AscendC::VdeqInfo& info) {
    for (int lane = 0; lane < AscendC::VDEQ_TENSOR_SIZE; ++lane) {
        const uint64_t word =
            pack_deq_word(info.vdeqScale[lane], info.vdeqOffset[lane], info.vdeqSignMode[lane]);
        store_scalar(table[lane], &word, sizeof word);
    }
    unit_state().deq_table = table;
}

void cast(const Tensor& dst, const Tensor& src, RoundMode mode, const Range& range) {
    if (src.dtype == DType::Int32 && dst.dtype == DType::Half)
        return scale_to_half(dst, src, range);
    require_mode(src.dtype, dst.dtype, mode);
    const Saturation saturation = unit_state().saturation;
    Sweep sweep("vconv", "cast", range, wider(src.dtype, dst.dtype));
    sweep.writes(dst);
    sweep.reads("src", src);
    sweep.issue([&](const Chunk& chunk) {
        convert(chunk, src.dtype, dst.dtype, rounding_of(mode), saturation);
    });
}

void cast_dequant(const Tensor& dst, const Tensor& src, bool per_lane, bool second_half,
                  const Range& range) {
    if (src.dtype == DType::Int32) return scale_to_half(dst, src, range);
    Range spread = range;
    if (spread.dst.repeat == Stride::kPacked) spread.dst.repeat = AscendC::DEFAULT_REPEAT_STRIDE;
    Sweep sweep("vconv_deq", "cast", spread, src.dtype);
    sweep.writes(dst).use_half_blocks(second_half);
    sweep.reads("src", src);
    const UnitState& unit = unit_state();
    const Tensor table =
        per_lane ? required(unit.deq_table, "SetDeqScale(vdeq, vdeqInfo)") : Tensor{};
    const uint64_t word =
        per_lane ? 0 : required(unit.deq_word, "SetDeqScale(scale, offset, signMode)");
    expect(per_lane || is_signed(word) == (dst.dtype == DType::Int8), "signMode == is_signed_v<T>",
           {{"signMode", is_signed(word)}});
    if (per_lane) sweep.instruction.reads("vdeq", table, {AscendC::VDEQ_TENSOR_SIZE * sizeof word});
    sweep.issue([&](const Chunk& chunk) {
        const int16_t* values = reinterpret_cast<const int16_t*>(chunk.src[0]);
        for (uint32_t i = 0; i < chunk.count; ++i) {
            chunk.dst[i] = quantise(
                values[i],
                per_lane ? chunk.world.data<uint64_t>(table)[i % AscendC::VDEQ_TENSOR_SIZE] : word);
        }
    });
}

}  // namespace emu::vec
