// The bounds-checked copies that CANN's host headers bring along.
#pragma once

#include <cerrno>
#include <cstddef>
#include <cstring>

using errno_t = int;

inline errno_t memcpy_s(void* dest, size_t destMax, const void* src, size_t count) {
    if (!dest || !src) return EINVAL;
    if (count > destMax) return ERANGE;
    std::memcpy(dest, src, count);
    return 0;
}

inline errno_t memset_s(void* dest, size_t destMax, int value, size_t count) {
    if (!dest) return EINVAL;
    std::memset(dest, value, count < destMax ? count : destMax);
    return count > destMax ? ERANGE : 0;
}

constexpr int EOK = 0;
