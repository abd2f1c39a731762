// The fractal, the 512-byte unit of the Cube's memories, and checks that its instructions share.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "emu/tensor.h"

namespace emu {

inline constexpr uint32_t kFractalRows = 16;
inline constexpr uint32_t kFractalRowBytes = 32;
inline constexpr uint32_t kFractalBytes = kFractalRows * kFractalRowBytes;

// In L0C a fractal is 16 x 16 sums of 4 bytes.
inline constexpr uint32_t kSumRowBytes = 64;
inline constexpr uint32_t kSumFractalBytes = kFractalRows * kSumRowBytes;

// The elements in a row of a fractal.
constexpr uint32_t c0_of(DType dtype) { return kFractalRowBytes * 8 / bits_of(dtype); }

constexpr uint64_t pieces(uint64_t total, uint64_t piece) { return (total + piece - 1) / piece; }

// Transposes 16 x 16 elements of 16 bits.
void transpose_fractal(const uint8_t* source, uint8_t* target);

// Transposes 8 x 8 elements of 32 bits, into rows `target_pitch` bytes apart.
void transpose_words(const uint8_t* source, uint8_t* target,
                     uint32_t target_pitch = kFractalRowBytes);

// Ends the launch unless the operand lies in one of these memories.
void require_memory(const char* role, const Tensor& operand, std::initializer_list<Memory> allowed);

// Reports rows that a stride packs closer than their length, so that they overwrite one another.
void report_overlapping_rows(const char* field, uint64_t stride, uint64_t least);

}  // namespace emu
