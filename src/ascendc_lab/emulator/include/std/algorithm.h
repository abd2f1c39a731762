// Scalar minimum, maximum, absolute value and square root.
#pragma once

#include "std/type_traits.h"

namespace AscendC::Std {

template <typename T, typename U>
constexpr auto min(const T& left, const U& right) {
    using Common = std::common_type_t<T, U>;
    return static_cast<Common>(left) < static_cast<Common>(right) ? static_cast<Common>(left)
                                                                  : static_cast<Common>(right);
}

template <typename T, typename U>
constexpr auto max(const T& left, const U& right) {
    using Common = std::common_type_t<T, U>;
    return static_cast<Common>(left) > static_cast<Common>(right) ? static_cast<Common>(left)
                                                                  : static_cast<Common>(right);
}

template <typename T>
constexpr T abs(T value) {
    return value < 0 ? static_cast<T>(-value) : value;
}

template <typename T>
T sqrt(T value) {
    return static_cast<T>(__builtin_sqrt(static_cast<double>(value)));
}

}  // namespace AscendC::Std
