#include "highlevel/reshape.h"

#include "basic/buffers.h"
#include "core/sync.h"
#include "emu/finding.h"
#include "highlevel/formula.h"
#include "vector/layout.h"
#include "vector/movement.h"
#include "vector/sweep.h"

namespace emu::hl {
namespace {

using vec::counted;
using vec::rearrange;
using vec::round_up;

// The side of a fractal, and the channels in C0.
constexpr uint64_t kSide = 16;

void expect_aligned(const Tensor& dst, const Tensor& src) {
    vec::expect_aligned("dst", dst);
    vec::expect_aligned("src", src);
}

void require_apart(const Tensor& dst, uint64_t dst_count, const Tensor& src, uint64_t src_count) {
    vec::check_disjoint(dst, bytes_of(dst.dtype, dst_count), "src", src,
                        bytes_of(src.dtype, src_count));
}

void expect_apart(const Tensor& dst, uint64_t dst_count, const Tensor& src, uint64_t src_count) {
    vec::expect_apart(dst, bytes_of(dst.dtype, dst_count), src, bytes_of(src.dtype, src_count));
}

// A tiling that was never filled would leave dst as it is.
void expect_filled(uint64_t height, uint64_t width) {
    vec::expect(height || width, "srcHeight > 0 && srcWidth > 0",
                {{"srcHeight", height}, {"srcWidth", width}});
}

void fill_then_wait(const Tensor& dst, double value, uint64_t count) {
    vec::duplicate(dst, vec::bits_of_number(value, dst.dtype), counted(count));
    barrier(Pipe::V);
}

}  // namespace

void broadcast(const Tensor& dst, const Tensor& src, int dims, int axis, const uint32_t dst_shape[],
               const uint32_t src_shape[], Workspace work) {
    const uint64_t rows = dims == 2 ? dst_shape[0] : 1, columns = dst_shape[dims - 1];
    const bool is_plain_copy = src_shape[axis] == dst_shape[axis];
    if ((src_shape[axis] != 1 && !is_plain_copy) ||
        (dims == 2 && src_shape[1 - axis] != dst_shape[1 - axis])) {
        invalid_argument(
            say("{} cannot stretch axis {} of these shapes", current_origin().api, axis),
            say("the source has length 1 on that axis, and the destination's length on the other"));
    }
    const bool along_rows = axis == dims - 1;
    if (!along_rows) require_whole_blocks(columns, dst.dtype);
    require_plausible({rows, columns, 0}, work);
    expect_aligned(dst, src);
    if (!work.measured) {
        const uint64_t given = uint64_t{src_shape[0]} * (dims == 2 ? src_shape[1] : 1);
        require_apart(dst, rows * columns, src, 1);
        expect_apart(dst, rows * columns, src, given);
    }
    if (is_plain_copy) return rearrange(dst, src, {{rows * columns, 1, 1}});
    if (bits_of(dst.dtype) == 8 || bytes_of(dst.dtype, columns) % vec::kBlockBytes) {
        return rearrange(dst, src, {{rows, columns, along_rows}, {columns, 1, !along_rows}});
    }
    Formula formula(dst.dtype, Shape{rows, columns, columns});
    formula.output(dst, along_rows ? formula.per_row(src) : formula.per_column(src));
    formula.run(work);
}

void pad(const Tensor& dst, const Tensor& src, const AscendC::PadParams& params,
         const PadTiling& tiling) {
    const uint64_t per_block = vec::kBlockBytes / bytes_of(dst.dtype), rows = tiling.srcHeight,
                   width = tiling.srcWidth;
    expect_filled(rows, width);
    require_plausible({rows, width, 0}, {});
    expect_aligned(dst, src);
    const uint64_t padded = round_up(width, per_block);
    const uint64_t kept = padded == width ? tiling.srcOriWidth : width;
    if (params.leftPad + kept + params.rightPad > padded ||
        (padded == width && (params.leftPad || width - kept > per_block))) {
        invalid_argument(say("Pad cannot put {} and {} elements around rows of {}", params.leftPad,
                             params.rightPad, kept),
                         say("pad no further than the next multiple of 32 bytes, and aligned rows "
                             "only on the right"));
    }
    if (padded != width) {
        require_apart(dst, rows * padded, src, rows * width);
        fill_then_wait(dst, params.padValue, rows * padded);
        return rearrange(dst[params.leftPad], src, {{rows, padded, width}, {width, 1, 1}});
    }
    vec::copy(dst, src, counted(rows * width));
    barrier(Pipe::V);
    vec::Range last_blocks =
        vec::rows_of(params.rightPad, rows, {1, static_cast<uint32_t>(width / per_block)});
    last_blocks.mask[0] <<= kept - (width - per_block);
    vec::duplicate(dst[width - per_block], vec::bits_of_number(params.padValue, dst.dtype),
                   last_blocks);
}

void unpad(const Tensor& dst, const Tensor& src, const AscendC::UnPadParams& params,
           const UnPadTiling& tiling) {
    require_whole_blocks(tiling.srcWidth, src.dtype);
    expect_filled(tiling.srcHeight, tiling.srcWidth);
    expect_aligned(dst, src);
    if (tiling.srcWidth == 0) return;
    vec::require(params.rightPad <= tiling.srcWidth, "rightPad <= srcWidth",
                 {{"rightPad", params.rightPad}, {"srcWidth", tiling.srcWidth}});
    vec::expect(bytes_of(src.dtype, params.rightPad) < vec::kBlockBytes,
                "rightPad * sizeof(T) < 32", {{"rightPad", params.rightPad}});
    const uint64_t width = tiling.srcWidth - params.rightPad;
    rearrange(dst, src, {{tiling.srcHeight, width, tiling.srcWidth}, {width, 1, 1}});
}

void transpose(const Tensor& dst, const Tensor& src, AscendC::TransposeType type,
               const ConfusionTransposeTiling& tiling) {
    using AscendC::TransposeType;
    const uint32_t* lengths = tiling.lengths;
    expect_filled(lengths[0], lengths[1]);
    expect_aligned(dst, src);
    if (type == TransposeType::TRANSPOSE_ND2ND_ONLY) {
        const uint64_t count = uint64_t{lengths[0]} * lengths[1];
        vec::expect(lengths[0] % kSide == 0 && lengths[1] % kSide == 0,
                    "H % 16 == 0 && W % 16 == 0", {{"H", lengths[0]}, {"W", lengths[1]}});
        require_apart(dst, count, src, count);
        return rearrange(dst, src, {{lengths[1], lengths[0], 1}, {lengths[0], 1, lengths[1]}});
    }
    const uint64_t batches = lengths[0], heads = lengths[1], tokens = lengths[2],
                   width = lengths[3];
    if (tokens % kSide || width % kSide ||
        (type == TransposeType::TRANSPOSE_NZ2NZ_0213 && heads % kSide)) {
        unsupported(say("Transpose of NZ data that does not fill its fractals"));
    }
    // Every source is [batch, head, width / 16, token, 16].
    const auto move = [&](uint64_t head_stride, uint64_t fractal_stride, uint64_t token_stride) {
        const uint64_t batch = heads * tokens * width;
        expect_apart(dst, batches * batch, src, batches * batch);
        rearrange(dst, src,
                  {{batches, batch, batch},
                   {heads, head_stride, tokens * width},
                   {width / kSide, fractal_stride, tokens * kSide},
                   {tokens, token_stride, kSide},
                   {kSide, 1, 1}});
    };
    switch (type) {
        case TransposeType::TRANSPOSE_NZ2ND_0213:
        case TransposeType::TRANSPOSE_NZ2ND_012_WITHOUT_N:
            return move(width, kSide, heads * width);
        case TransposeType::TRANSPOSE_NZ2NZ_0213:
            return move(kSide, heads * kSide, heads * width);
        case TransposeType::TRANSPOSE_NZ2ND_012_WITH_N:
            return move(tokens * width, kSide, width);
        case TransposeType::TRANSPOSE_NZ2NZ_012_WITH_N:
        case TransposeType::TRANSPOSE_NZ2NZ_012_WITHOUT_N:
            return move(tokens * width, tokens * kSide, kSide);
        default:
            unsupported(say("Transpose of type {} with a tiling", static_cast<int>(type)));
    }
}

void change_format(const Tensor& dst, const Tensor& src, const AscendC::TransDataConfig& config,
                   Volume volume) {
    using AscendC::DataFormat;
    const bool from_plain = config.srcFormat == DataFormat::NCDHW;
    const DataFormat other = from_plain ? config.dstFormat : config.srcFormat;
    const bool is_fractal = other == DataFormat::FRACTAL_Z_3D;
    if ((!from_plain && config.dstFormat != DataFormat::NCDHW) ||
        (!is_fractal && other != DataFormat::NDC1HWC0)) {
        unsupported(say("TransData other than between NCDHW and NDC1HWC0 or FRACTAL_Z_3D"));
    }
    const auto [batches, channels, depth, pixels] = volume;
    const double elements = static_cast<double>(batches) * channels * depth * pixels;
    if (elements == 0) return;
    vec::require_plausible_size(elements);
    expect_aligned(dst, src);
    const uint64_t plane = round_up(pixels, kSide), groups = vec::divide_up(channels, kSide);
    // Strides of the blocked format: [N, D, C1, HW, 16], or [D, C1, HW, N padded, 16].
    const uint64_t pixel = is_fractal ? round_up(batches, kSide) * kSide : kSide,
                   group = pixels * pixel, layer = groups * group;
    const uint64_t batch = is_fractal ? kSide : depth * layer;
    const uint64_t plain_count = batches * channels * depth * plane,
                   blocked_count = depth * layer * (is_fractal ? 1 : batches);
    const uint64_t dst_count = from_plain ? blocked_count : plain_count;
    require_apart(dst, dst_count, src, from_plain ? plain_count : blocked_count);
    fill_then_wait(dst, 0, dst_count);
    const auto axis = [&](uint64_t length, uint64_t plain_stride, uint64_t blocked_stride) {
        return from_plain ? vec::Axis{length, blocked_stride, plain_stride}
                          : vec::Axis{length, plain_stride, blocked_stride};
    };
    for (uint64_t first = 0; first < channels; first += kSide) {
        const uint64_t plain = first * depth * plane, blocked = first / kSide * group;
        rearrange(dst[from_plain ? blocked : plain], src[from_plain ? plain : blocked],
                  {axis(batches, channels * depth * plane, batch), axis(depth, plane, layer),
                   axis(pixels, 1, pixel),
                   axis(channels - first < kSide ? channels - first : kSide, depth * plane, 1)});
    }
}

void fill_global(const Tensor& dst, uint64_t count, uint64_t element_bits) {
    if (count == 0 || !core_has(Pipe::V)) return;
    constexpr uint64_t kLargestCopy = 32 * 1024;
    const uint64_t bytes = bytes_of(dst.dtype, count);
    const Tensor free = free_space(Memory::UB, dst.dtype);
    // The start of free UB, which is where later buffers go: hence the documented MTE3_MTE2 flag.
    Tensor staging = free.bytes >= vec::kBlockBytes
                         ? free
                         : take_scratch({}, vec::kBlockBytes, vec::kBlockBytes);
    staging.bytes = staging.bytes < kLargestCopy
                        ? staging.bytes / vec::kBlockBytes * vec::kBlockBytes
                        : kLargestCopy;
    vec::duplicate(staging, element_bits, counted(count < staging.size() ? count : staging.size()));
    await(Pipe::MTE3, signal(Pipe::V));
    for (uint64_t done = 0; done < bytes; done += staging.bytes) {
        const uint64_t length = bytes - done < staging.bytes ? bytes - done : staging.bytes;
        store_exact(dst.plus_bytes(done), staging, {1, static_cast<uint32_t>(length), 0, 0, 0});
    }
    await(Pipe::V, signal(Pipe::MTE3));
}

}  // namespace emu::hl
