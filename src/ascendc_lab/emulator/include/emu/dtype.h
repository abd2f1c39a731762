// Element types, as values that the runtime can switch on.
#pragma once

#include <cstdint>
#include <type_traits>

#include "emu/half.h"

// Two of these share a byte, the first in the low four bits.
struct int4b_t {
    int8_t storage = 0;

    constexpr int4b_t() = default;
    constexpr int4b_t(int value) : storage(static_cast<int8_t>(value & 15)) {}
    constexpr operator int() const { return (storage ^ 8) - 8; }
};

namespace AscendC {
using ::int4b_t;
}

namespace emu {

// clang-format off
enum class DType : uint8_t {
    Bool, Int4, Int8, UInt8, Int16, UInt16, Int32, UInt32, Int64, UInt64,
    Half, BFloat16, Float, Double, Other
};
// clang-format on

template <typename T, typename... Allowed>
inline constexpr bool is_one_of = (std::is_same_v<std::remove_cv_t<T>, Allowed> || ...);

// Lets a static_assert wait until its template is used.
template <typename...>
inline constexpr bool never = false;

template <typename T>
constexpr DType dtype_of() {
    if constexpr (is_one_of<T, bool>) return DType::Bool;
    if constexpr (is_one_of<T, int4b_t>) return DType::Int4;
    if constexpr (is_one_of<T, half>) return DType::Half;
    if constexpr (is_one_of<T, bfloat16_t>) return DType::BFloat16;
    if constexpr (is_one_of<T, float>) return DType::Float;
    if constexpr (is_one_of<T, double>) return DType::Double;
    if constexpr (std::is_integral_v<T>) {
        constexpr bool is_signed = std::is_signed_v<T>;
        if (sizeof(T) == 1) return is_signed ? DType::Int8 : DType::UInt8;
        if (sizeof(T) == 2) return is_signed ? DType::Int16 : DType::UInt16;
        if (sizeof(T) == 4) return is_signed ? DType::Int32 : DType::UInt32;
        return is_signed ? DType::Int64 : DType::UInt64;
    }
    return DType::Other;
}

constexpr uint32_t bits_of(DType dtype) {
    constexpr uint8_t bits[] = {8, 4, 8, 8, 16, 16, 32, 32, 64, 64, 16, 16, 32, 64, 8};
    return bits[static_cast<int>(dtype)];
}

// The bytes that `count` elements take, rounded up.
constexpr uint64_t bytes_of(DType dtype, uint64_t count = 1) {
    return (count * bits_of(dtype) + 7) / 8;
}

// The C++ spelling, such as "half" or "int32_t".
const char* name_of(DType dtype);

}  // namespace emu
