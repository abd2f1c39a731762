// Duplicate, CreateVecIndex, Copy and Brcb.
#include "vector/movement.h"

#include <cstring>

#include "vector/layout.h"
#include "vector/sweep.h"
#include "vector/values.h"

namespace emu::vec {
namespace {

void fill_words(uint8_t* data, uint64_t element_bits, DType dtype, uint64_t count) {
    uint64_t word = element_bits;
    for (uint32_t filled = bits_of(dtype); filled < 64; filled *= 2) word |= word << filled;
    const uint64_t bytes = bytes_of(dtype, count), whole = bytes / sizeof word * sizeof word;
    for (uint64_t done = 0; done < whole; done += sizeof word)
        std::memcpy(data + done, &word, sizeof word);
    std::memcpy(data + whole, &word, bytes - whole);
}

void issue_brcb(const Tensor& dst, const Tensor& src, uint64_t count, Stride stride,
                uint32_t src_alignment) {
    if (count == 0) return;
    const uint32_t bytes = static_cast<uint32_t>(bytes_of(dst.dtype)),
                   per_block = kBlockBytes / bytes;
    const Range range = counted(count * per_block, stride);
    Sweep sweep("vbrcb", "adds", range, dst.dtype);
    check_disjoint(dst, sweep.writes(dst).extent(), "src", src, count * bytes);
    require_ub("src", src);
    sweep.instruction.reads("src", src, {count * bytes}, src_alignment);
    sweep.issue([&](const Chunk& chunk) {
        const uint8_t* values = chunk.world.data(src) + chunk.first / per_block * bytes;
        for (uint32_t block = 0; block < chunk.count / per_block; ++block) {
            uint64_t element = 0;
            std::memcpy(&element, values + block * bytes, bytes);
            fill_words(chunk.dst + block * kBlockBytes, element, dst.dtype, per_block);
        }
    });
}

}  // namespace

uint64_t bits_of_number(double value, DType dtype) {
    if (dtype == DType::Half) return HalfFormat::from(value);
    if (dtype == DType::BFloat16) return Bfloat16Format::from(value);
    if (dtype == DType::Float) return SingleFormat::from(value);
    return static_cast<uint64_t>(static_cast<int64_t>(value)) &
           (AscendC::FULL_MASK >> (64 - bits_of(dtype)));
}

Tensor tensor_at(uint64_t address, DType dtype) {
    const auto start =
        reinterpret_cast<uintptr_t>(World(false).data(local_tensor(Memory::UB, 0, dtype)));
    return local_tensor(Memory::UB, static_cast<uint32_t>(address - start), dtype);
}

Range fill_range(Mask mask, bool sets_mask, DType dtype, RepeatTime times, Field<uint16_t> block,
                 Field<uint16_t> repeat, int repeat_bits) {
    Range range = repeats(mask, sets_mask, bits_of(dtype) / 8, times.checked("repeatTime"));
    range.dst = {block.checked("dstBlkStride"), repeat.checked("dstRepStride", repeat_bits)};
    return range;
}

void duplicate(const Tensor& dst, uint64_t element_bits, const Range& range) {
    Sweep sweep("vector_dup", "adds", range, dst.dtype);
    sweep.writes(dst);
    sweep.issue(
        [&](const Chunk& chunk) { fill_words(chunk.dst, element_bits, dst.dtype, chunk.count); });
}

void count_up(const Tensor& dst, double first_value, const Range& range) {
    const Saturation saturation = unit_state().saturation;
    Sweep sweep("vci", "adds", range, dst.dtype);
    sweep.writes(dst);
    sweep.issue([&](const Chunk& chunk) {
        const double start = first_value + static_cast<double>(chunk.first);
        if (is_integer(dst.dtype)) {
            int64_t values[kChunkElements];
            for (uint32_t i = 0; i < chunk.count; ++i) values[i] = static_cast<int64_t>(start) + i;
            return write_integers(dst.dtype, chunk.dst, chunk.count, values, saturation.arithmetic);
        }
        float values[kChunkElements];
        for (uint32_t i = 0; i < chunk.count; ++i) values[i] = static_cast<float>(start + i);
        write_floats(dst.dtype, chunk.dst, chunk.count, values, saturation);
    });
}

void copy(const Tensor& dst, const Tensor& src, const Range& range) {
    Sweep sweep("vcopy", "adds", range, dst.dtype);
    sweep.writes(dst);
    sweep.reads("src", src);
    sweep.issue([&](const Chunk& chunk) {
        std::memmove(chunk.dst, chunk.src[0], bytes_of(dst.dtype, chunk.count));
    });
}

void copy(const Tensor& dst, const Tensor& src, Mask mask, bool sets_mask, RepeatTime times,
          const AscendC::CopyRepeatParams& strides) {
    const uint32_t count = times.checked("repeatTime");
    Range range = repeats(mask, sets_mask, bits_of(dst.dtype) / 8, 1);
    range.dst = {strides.dstStride.checked("dstStride"),
                 strides.dstRepeatSize.checked("dstRepeatSize", 12)};
    range.src0 = {strides.srcStride.checked("srcStride"),
                  strides.srcRepeatSize.checked("srcRepeatSize", 12)};
    if (!range.is_counted) {
        range.count = count;
        return copy(dst, src, range);
    }
    // In counter mode the mask is the length of each repeat, which may exceed 8 blocks.
    const Range row = counted(range.count, {range.dst.block, 8 * range.dst.block},
                              {range.src0.block, 8 * range.src0.block});
    for (uint64_t repeat = 0; repeat < count; ++repeat) {
        copy(dst.plus_bytes(repeat * range.dst.repeat * kBlockBytes),
             src.plus_bytes(repeat * range.src0.repeat * kBlockBytes), row);
    }
}

void brcb(const Tensor& dst, const Tensor& src, RepeatTime times,
          const AscendC::BrcbRepeatParams& strides) {
    issue_brcb(dst, src, 8 * times.checked("repeatTime"),
               {strides.dstBlkStride.checked("dstBlkStride"),
                strides.dstRepStride.checked("dstRepStride")},
               kBlockBytes);
}

void fill_blocks(const Tensor& dst, const Tensor& src, uint64_t count) {
    issue_brcb(dst, src, count, {}, 1);
}

}  // namespace emu::vec
