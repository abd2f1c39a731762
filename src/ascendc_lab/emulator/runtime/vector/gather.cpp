// Gather, Gatherb and GatherMask, whose accesses depend on data.
#include <cstring>

#include "emu/finding.h"
#include "vector/modes.h"
#include "vector/movement.h"
#include "vector/sweep.h"

namespace emu::vec {
namespace {

// Writes `unit` bytes from each of the offsets, of which there is one for `lanes_each` lanes.
void issue_gather(Sweep& sweep, const Operand& dst, const Tensor& src, const Tensor& offset_tensor,
                  uint32_t unit, uint32_t lanes_each) {
    const Lanes& lanes = sweep.lanes;
    if (lanes.repeats == 0 || !core_has(Pipe::V)) return;
    require_ub("src", src);
    require_ub("srcOffset", offset_tensor);
    const uint32_t per_repeat = lanes.width / lanes_each;
    const uint64_t whole = lanes.repeats - 1, row_bytes = per_repeat * sizeof(uint32_t);
    Instruction& instruction = sweep.instruction;
    if (whole) {
        instruction.inspect("srcOffset", offset_tensor,
                            {lanes.end(0) / lanes_each * sizeof(uint32_t),
                             static_cast<uint32_t>(whole), row_bytes});
    }
    const uint8_t* last_row =
        instruction.inspect("srcOffset", offset_tensor.plus_bytes(whole * row_bytes),
                            {lanes.end(whole) / lanes_each * sizeof(uint32_t)});
    const uint32_t* given = reinterpret_cast<const uint32_t*>(last_row - whole * row_bytes);

    // A copy, because dst may overwrite the offsets and the twin world has its own.
    std::vector<uint32_t> offsets(lanes.repeats * per_repeat, UINT32_MAX);
    uint64_t lowest = UINT32_MAX, highest = 0;
    const uint64_t written = dst.is_dense() ? dst.extent() : unit;
    bool reads_dst = false;
    for (uint64_t i = 0; i < offsets.size(); ++i) {
        if (!lanes.is_active(i / per_repeat, i % per_repeat * lanes_each)) continue;
        offsets[i] = given[i];
        if ((src.address + given[i]) % unit) {
            Finding("local-address-unaligned",
                    say("offset {} of {} is {}, which is no multiple of {} bytes", i,
                        current_origin().api, given[i], unit))
                .fix(say("offsets count bytes: multiply each index by {}", unit))
                .fault();
        }
        lowest = given[i] < lowest ? given[i] : lowest;
        highest = given[i] > highest ? given[i] : highest;
        // Between the blocks of a strided dst there may be sources, so only its start is sure.
        reads_dst |= overlap(dst.tensor, written, src.plus_bytes(given[i]), unit);
    }
    if (reads_dst)
        expect_apart(dst.tensor, written, src.plus_bytes(lowest), highest - lowest + unit);
    instruction.reads("src", src.plus_bytes(lowest), {highest - lowest + unit}, 1);
    sweep.issue([&](const Chunk& chunk) {
        const uint8_t* values = chunk.world.data(src);
        for (uint32_t i = 0; i < chunk.count / lanes_each; ++i) {
            const uint32_t offset = offsets[chunk.first / lanes_each + i];
            if (offset != UINT32_MAX) std::memmove(chunk.dst + i * unit, values + offset, unit);
        }
    });
}

// The bits of one byte of a fixed pattern, lowest lane first.
uint8_t fixed_pattern_byte(uint8_t pattern) {
    constexpr uint8_t bytes[] = {0x55, 0xaa, 0x11, 0x22, 0x44, 0x88, 0xff};
    if (pattern < 1 || pattern > sizeof bytes) {
        invalid_argument(say("GatherMask has no fixed pattern {}", pattern),
                         say("use a pattern from 1 to 7"));
    }
    return bytes[pattern - 1];
}

}  // namespace

void gather(const Tensor& dst, const Tensor& src, const Tensor& offsets, const Range& range) {
    Sweep sweep("vgather", "gather", range, dst.dtype);
    issue_gather(sweep, sweep.writes(dst), src, offsets, bits_of(dst.dtype) / 8, 1);
}

void gather_blocks(const Tensor& dst, const Tensor& src, const Tensor& offsets, RepeatTime times,
                   const AscendC::GatherRepeatParams& strides) {
    const uint32_t block = strides.dstBlkStride.checked("dstBlkStride"),
                   width = lanes_of(dst.dtype);
    const Range range = rows_of(width, times.checked("repeatTime"),
                                {block ? block : 1, strides.dstRepStride.checked("dstRepStride")});
    Sweep sweep("vgatherb", "gather_block", range, dst.dtype);
    issue_gather(sweep, sweep.writes(dst), src, offsets, kBlockBytes, width / 8);
}

uint64_t gather_mask(const Tensor& dst, const Tensor& src, const Tensor* pattern,
                     uint8_t fixed_pattern, bool is_counted, uint32_t count,
                     const AscendC::GatherMaskParams& params) {
    reset_mask_state();
    const uint32_t times = params.repeatTimes.checked("repeatTimes");
    const uint32_t length = is_counted ? count : lanes_of(src.dtype);
    if (times == 0 || length == 0 || !core_has(Pipe::V)) return 0;
    require_ub("dst", dst);
    require_ub("src0", src);
    const uint64_t block_stride = params.src0BlockStride.checked("src0BlockStride") * kBlockBytes;
    const uint64_t repeat_stride =
        params.src0RepeatStride.checked("src0RepeatStride") * kBlockBytes;
    const uint64_t bytes = bytes_of(src.dtype), row_bytes = length * bytes;

    if (row_bytes > AscendC::TOTAL_UB_SIZE) {
        invalid_argument(
            say("the mask of GatherMask counts {} elements, more than UB holds", count),
            say("with reduceMode true, give the number of elements in one repeat"));
    }

    Instruction instruction(Pipe::V, "vreducev2");
    instruction.work = Lanes(counted(round_up(length, lanes_of(src.dtype)) * times), src.dtype)
                           .work("gather_mask");
    const uint32_t blocks = static_cast<uint32_t>(row_bytes / kBlockBytes);
    instruction.reads("src0", src, {kBlockBytes, blocks, block_stride, times, repeat_stride});
    instruction.reads("src0", src.plus_bytes(blocks * block_stride),
                      {row_bytes % kBlockBytes, times, repeat_stride});

    const uint8_t fixed = pattern ? 0 : fixed_pattern_byte(fixed_pattern);
    const uint64_t pattern_stride =
        params.src1RepeatStride.checked("src1RepeatStride") * kBlockBytes;
    const uint8_t* bits = pattern
                              ? instruction.inspect("src1Pattern", *pattern,
                                                    {divide_up(length, 8), times, pattern_stride})
                              : nullptr;

    std::vector<uint64_t> kept;
    for (uint64_t repeat = 0; repeat < times; ++repeat) {
        require_plausible_size(static_cast<double>(kept.size()));
        for (uint64_t i = 0; i < length; ++i) {
            if (!((bits ? bits[repeat * pattern_stride + i / 8] : fixed) >> i % 8 & 1)) continue;
            kept.push_back(repeat * repeat_stride + i * bytes / kBlockBytes * block_stride +
                           i * bytes % kBlockBytes);
        }
    }
    instruction.writes("dst", dst, {kept.size() * bytes});
    instruction.issue([&](const World& world) {
        uint8_t* results = world.data(dst);
        const uint8_t* values = world.data(src);
        for (uint64_t i = 0; i < kept.size(); ++i)
            std::memmove(results + i * bytes, values + kept[i], bytes);
    });
    return kept.size();
}

}  // namespace emu::vec
