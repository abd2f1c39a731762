// Data movement for APIs that are built from instructions.
#pragma once

#include <initializer_list>

#include "vector/range.h"

namespace emu::vec {

// The place in UB that GetPhyAddr gave. Kernels may have kept only its low 32 bits.
Tensor tensor_at(uint64_t address, DType dtype);

// The bits of `value` as an element of `dtype`.
uint64_t bits_of_number(double value, DType dtype);

// Copy and Brcb over any range. `src` of the latter needs only its elements' alignment.
void copy(const Tensor& dst, const Tensor& src, const Range& range);
void fill_blocks(const Tensor& dst, const Tensor& src, uint64_t count);

// Strides count elements.
struct Axis {
    uint64_t length;
    uint64_t dst_stride;
    uint64_t src_stride;
};

// Copies elements along any axes, with no need for blocks to line up. This one instruction stands
// for the run of Gather, GatherMask or TransDataTo5HD that the chip needs, and costs as a Gather.
void rearrange(const Tensor& dst, const Tensor& src, std::initializer_list<Axis> axes);

}  // namespace emu::vec
