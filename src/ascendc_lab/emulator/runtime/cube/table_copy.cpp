// DataCopy from L1 to the two small tables: the bias table (BT) and the Fixpipe buffer (FB).
#include <cstring>

#include "basic/copy.h"
#include "cube/fractal.h"
#include "cube/rules.h"
#include "cube/ub_to_l1.h"
#include "vector/convert.h"

namespace emu {
namespace {

// The unit of lengths, and of the destination's address and gaps.
uint32_t block_bytes(Memory table) { return table == Memory::BT ? 64 : 128; }

bool is_relayed(const Tensor& dst, const Tensor& src) {
    return src.memory == Memory::UB && dst.memory == Memory::L1;
}

void copy_to_table(const Tensor& dst, const Tensor& src, uint32_t rows, uint64_t src_bytes,
                   uint64_t src_gap, uint64_t dst_gap) {
    if (src.memory != Memory::L1 || (dst.memory != Memory::BT && dst.memory != Memory::FB)) {
        invalid_argument(say("this form of DataCopy has no route from {} to {}",
                             name_of(src.memory), name_of(dst.memory)),
                         say("fill L0A and L0B with LoadData, and empty L0C with Fixpipe"));
    }
    const bool is_bias = dst.memory == Memory::BT;
    const bool widens = is_bias && src.dtype == DType::Half && dst.dtype == DType::Float;
    if (!widens && (src.dtype != dst.dtype || (is_bias && bytes_of(dst.dtype) != 4))) {
        Finding("unsupported-dtype",
                say("DataCopy cannot move {} in L1 to {} in {}", name_of(src.dtype),
                    name_of(dst.dtype), name_of(dst.memory)))
            .fix(say("the bias table takes float from float or half, and int32_t from int32_t; the "
                     "Fixpipe buffer takes uint64_t"))
            .fault();
    }
    if (!is_bias && dst.address % block_bytes(Memory::FB)) {
        warn_of_rule("invalid-argument",
                     say("{} off a multiple of {} bytes", "dst", block_bytes(Memory::FB)),
                     say("start at a multiple of 16 quantisation words"));
    }
    const uint64_t dst_bytes = widens ? 2 * src_bytes : src_bytes;

    Instruction copy(is_bias ? Pipe::MTE1 : Pipe::FIX, is_bias ? "copy_l1_to_bt" : "copy_l1_to_fb");
    copy.in_order = true;
    copy.reads("src", src, {src_bytes, rows, src_bytes + src_gap});
    copy.writes("dst", dst, {dst_bytes, rows, dst_bytes + dst_gap});
    copy.issue([&](const World& world) {
        for (uint32_t row = 0; row < rows; ++row) {
            const Tensor from = src.plus_bytes(row * (src_bytes + src_gap));
            const Tensor to = dst.plus_bytes(row * (dst_bytes + dst_gap));
            if (widens) {
                to_float(world.data<half>(from), world.data<float>(to), src_bytes / sizeof(half));
            } else {
                std::memcpy(world.data(to), world.data(from), src_bytes);
            }
        }
    });
}

}  // namespace

void copy_on_cube_route(const Tensor& dst, const Tensor& src,
                        const AscendC::DataCopyParams& params) {
    if (is_relayed(dst, src)) return relay_blocks(dst, src, params);
    const uint64_t block = block_bytes(dst.memory);
    const uint32_t rows = params.blockCount.checked("blockCount", 12);
    copy_to_table(dst, src, rows, params.blockLen.checked("blockLen") * block,
                  rows > 1 ? params.srcStride.checked("srcGap") * uint64_t{kFractalRowBytes} : 0,
                  rows > 1 ? params.dstStride.checked("dstGap") * block : 0);
}

void copy_on_cube_route(const Tensor& dst, const Tensor& src, uint64_t count) {
    if (is_relayed(dst, src)) return relay_elements(dst, src, static_cast<uint32_t>(count));
    const uint64_t asked = bytes_of(src.dtype, count);
    const uint64_t moved = asked - asked % kFractalRowBytes;
    if (moved != asked) {
        Finding("copy-length-unaligned", say("DataCopy was asked for {} elements and moves {}",
                                             count, moved / bytes_of(src.dtype)))
            .fix(say("round the count up to a multiple of {} bytes", kFractalRowBytes))
            .warning();
    }
    copy_to_table(dst, src, 1, moved, 0, 0);
}

}  // namespace emu
