// The fractal, the 512-byte unit of the Cube's memories.
#pragma once

#include <cstdint>

#include "emu/tensor.h"

namespace emu {

inline constexpr uint32_t kFractalRows = 16;
inline constexpr uint32_t kFractalRowBytes = 32;
inline constexpr uint32_t kFractalBytes = kFractalRows * kFractalRowBytes;

// In L0C a fractal is 16 x 16 sums of 4 bytes.
inline constexpr uint32_t kSumColumns = 16, kSumRowBytes = 64;
inline constexpr uint32_t kSumFractalBytes = kFractalRows * kSumRowBytes;

// Below this many fractals of C, an Mmad may still be writing when the next one reads its sums.
inline constexpr uint32_t kSelfOrderingFractals = 10;

// The elements in a row of a fractal.
constexpr uint32_t c0_of(DType dtype) { return kFractalRowBytes * 8 / bits_of(dtype); }

constexpr uint64_t pieces(uint64_t total, uint64_t piece) { return (total + piece - 1) / piece; }

// Transposes 16 x 16 elements of 16 bits.
void transpose_fractal(const uint8_t* source, uint8_t* target);

// Transposes 8 x 8 elements of 32 bits, into rows `target_pitch` bytes apart.
void transpose_words(const uint8_t* source, uint8_t* target,
                     uint32_t target_pitch = kFractalRowBytes);

}  // namespace emu
