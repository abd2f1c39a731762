// bisheng's built-in that turns the bytes of a known tiling into a compile-time constant.
#pragma once

#include <cstddef>
#include <cstdint>

#if __has_builtin(__builtin_bit_cast)
template <typename T>
constexpr T convert_from_bytes(const uint8_t* bytes) {
    struct {
        uint8_t data[sizeof(T)];
    } copy{};
    for (size_t i = 0; i < sizeof(T); ++i) copy.data[i] = bytes[i];
    return __builtin_bit_cast(T, copy);
}
#endif
