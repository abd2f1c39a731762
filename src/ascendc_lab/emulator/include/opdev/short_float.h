// What the host's two 16-bit floating-point types share. Unlike a kernel's, they have arithmetic.
#pragma once

#include <cstdint>

#include "emu/half.h"

namespace emu {

template <typename Device>
struct HostShortFloat {
    Device stored{};

    HostShortFloat() = default;
    template <typename T, IfNumber<T> = 0>
    constexpr HostShortFloat(T value) : stored(value) {}

    constexpr operator float() const { return stored; }
    constexpr HostShortFloat operator-() const { return -static_cast<float>(stored); }

// An operation between two of them rounds to 16 bits; with any other operand it is done in float.
#define EMU_HOST_OPERATOR(op)                                                           \
    template <typename T, std::enable_if_t<std::is_same_v<T, HostShortFloat>, int> = 0> \
    constexpr HostShortFloat operator op(T other) const {                               \
        return static_cast<float>(stored) op static_cast<float>(other);                 \
    }                                                                                   \
    constexpr HostShortFloat& operator op## = (float other) {                           \
        return *this = static_cast<float>(stored) op other;                             \
    }
    EMU_HOST_OPERATOR(+)
    EMU_HOST_OPERATOR(-)
    EMU_HOST_OPERATOR(*)
    EMU_HOST_OPERATOR(/)
#undef EMU_HOST_OPERATOR
};

}  // namespace emu
