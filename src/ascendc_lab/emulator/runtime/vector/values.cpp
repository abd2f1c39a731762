#include "vector/values.h"

#include <cstring>

#include "vector/convert.h"
#include "vector/scalar.h"
#include "vector/sweep.h"

namespace emu::vec {
namespace {

template <typename Visit>
void with_integer_type(DType dtype, Visit visit) {
    switch (dtype) {
        case DType::Int8:
            return visit(int8_t{});
        case DType::UInt8:
            return visit(uint8_t{});
        case DType::Int16:
            return visit(int16_t{});
        case DType::UInt16:
            return visit(uint16_t{});
        case DType::Int32:
            return visit(int32_t{});
        case DType::UInt32:
            return visit(uint32_t{});
        default:
            return visit(int64_t{});
    }
}

int64_t clamp_to(DType dtype, int64_t value) {
    if (dtype == DType::Int64) return value;
    const bool is_signed =
        dtype != DType::UInt8 && dtype != DType::UInt16 && dtype != DType::UInt32;
    const int64_t highest = (int64_t{1} << (bits_of(dtype) - is_signed)) - 1;
    const int64_t lowest = is_signed ? -highest - 1 : 0;
    return value < lowest ? lowest : value > highest ? highest : value;
}

// From 2^23 up floats are whole, so adding that rounds; x86-64's baseline has no such instruction.
float nearest_whole(float value) {
    const float size = __builtin_fabsf(value);
    return size < 0x1p23f ? __builtin_copysignf(size + 0x1p23f - 0x1p23f, value) : value;
}

int64_t to_integer(float value, Rounding rounding) {
    if (value != value) return 0;
    if (value >= 0x1p63f) return INT64_MAX;
    if (value <= -0x1p63f) return INT64_MIN;
    return static_cast<int64_t>(round_to_whole(value, rounding));
}

template <typename Short, typename Format>
void write_shorts(uint8_t* data, uint32_t count, const float* values, bool saturates,
                  Rounding rounding) {
    Short* shorts = reinterpret_cast<Short*>(data);
    if (rounding == Rounding::nearest_even) {
        from_float(values, shorts, count);
    } else {
        for (uint32_t i = 0; i < count; ++i)
            shorts[i].bits = static_cast<uint16_t>(Format::from(values[i], rounding));
    }
    if (!saturates) return;
    for (uint32_t i = 0; i < count; ++i) {
        const uint32_t magnitude = shorts[i].bits & (Format::sign - 1);
        if (magnitude == Format::infinity) --shorts[i].bits;
        if (magnitude > Format::infinity) shorts[i].bits = 0;
    }
}

}  // namespace

float round_to_whole(float value, Rounding rounding) {
    switch (rounding) {
        case Rounding::nearest_away:
            return __builtin_roundf(value);
        case Rounding::down:
            return __builtin_floorf(value);
        case Rounding::up:
            return __builtin_ceilf(value);
        case Rounding::to_zero:
            return __builtin_truncf(value);
        default:
            return nearest_whole(value);
    }
}

int32_t round_to_int32(float value, Rounding rounding) {
    return static_cast<int32_t>(clamp_to(DType::Int32, to_integer(value, rounding)));
}

void read_integers(DType dtype, const uint8_t* data, uint32_t count, int64_t* values) {
    if (dtype == DType::Int4) {
        for (uint32_t i = 0; i < count; ++i) values[i] = int4b_t(data[i / 2] >> (i % 2 * 4));
        return;
    }
    with_integer_type(dtype, [&](auto type) {
        for (uint32_t i = 0; i < count; ++i)
            values[i] = reinterpret_cast<const decltype(type)*>(data)[i];
    });
}

void write_integers(DType dtype, uint8_t* data, uint32_t count, const int64_t* values,
                    bool saturates) {
    int64_t clamped[kChunkElements];
    if (saturates) {
        for (uint32_t i = 0; i < count; ++i) clamped[i] = clamp_to(dtype, values[i]);
        values = clamped;
    }
    if (dtype == DType::Int4) {
        for (uint32_t i = 0; i + 1 < count; i += 2)
            data[i / 2] = static_cast<uint8_t>((values[i] & 15) | (values[i + 1] & 15) << 4);
        return;
    }
    with_integer_type(dtype, [&](auto type) {
        using T = decltype(type);
        for (uint32_t i = 0; i < count; ++i)
            reinterpret_cast<T*>(data)[i] = static_cast<T>(values[i]);
    });
}

const float* read_floats(DType dtype, const uint8_t* data, uint32_t count, float* spare) {
    if (dtype == DType::Float) return reinterpret_cast<const float*>(data);
    if (dtype == DType::Half) {
        to_float(reinterpret_cast<const half*>(data), spare, count);
    } else if (dtype == DType::BFloat16) {
        to_float(reinterpret_cast<const bfloat16_t*>(data), spare, count);
    } else {
        int64_t integers[kChunkElements];
        read_integers(dtype, data, count, integers);
        for (uint32_t i = 0; i < count; ++i) spare[i] = static_cast<float>(integers[i]);
    }
    return spare;
}

void write_floats(DType dtype, uint8_t* data, uint32_t count, const float* values,
                  Saturation saturation, Rounding rounding) {
    if (count == 0) return;
    if (dtype == DType::Float) {
        std::memmove(data, values, count * sizeof(float));
    } else if (dtype == DType::Half) {
        write_shorts<half, HalfFormat>(data, count, values, saturation.arithmetic, rounding);
    } else if (dtype == DType::BFloat16) {
        write_shorts<bfloat16_t, Bfloat16Format>(data, count, values, saturation.arithmetic,
                                                 rounding);
    } else {
        int64_t integers[kChunkElements];
        for (uint32_t i = 0; i < count; ++i) integers[i] = to_integer(values[i], rounding);
        write_integers(dtype, data, count, integers, saturation.casts);
    }
}

}  // namespace emu::vec
