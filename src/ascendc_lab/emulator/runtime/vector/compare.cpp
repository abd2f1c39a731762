#include "vector/compare.h"

#include <cstring>

#include "emu/finding.h"
#include "vector/layout.h"
#include "vector/sweep.h"
#include "vector/values.h"

namespace emu::vec {
namespace {

using AscendC::CMPMODE;
using AscendC::SELMODE;

// On A2 every comparison with NaN is false, even NE.
bool holds_for(CMPMODE mode, double left, double right) {
    switch (mode) {
        case CMPMODE::LT:
            return left < right;
        case CMPMODE::GT:
            return left > right;
        case CMPMODE::EQ:
            return left == right;
        case CMPMODE::LE:
            return left <= right;
        case CMPMODE::GE:
            return left >= right;
        default:
            return left < right || left > right;
    }
}

void read_doubles(DType dtype, const uint8_t* data, uint32_t count, double* values) {
    if (dtype == DType::Int32) {
        for (uint32_t i = 0; i < count; ++i) values[i] = reinterpret_cast<const int32_t*>(data)[i];
        return;
    }
    float spare[kChunkElements];
    const float* floats = read_floats(dtype, data, count, spare);
    for (uint32_t i = 0; i < count; ++i) values[i] = floats[i];
}

uint64_t bytes_of_bits(const Lanes& lanes, uint64_t repeats) {
    return repeats ? divide_up((repeats - 1) * lanes.width + lanes.end(repeats - 1), 8) : 0;
}

void issue_compare(const Tensor& bits, const Tensor& src0, Source src1, CMPMODE mode,
                   const Range& range) {
    Sweep sweep(src1.tensor ? "vcmpv" : "vcmpvs", "compare", range, src0.dtype);
    sweep.reads("src0", src0);
    if (src1.tensor) sweep.reads("src1", *src1.tensor);
    const Lanes& lanes = sweep.lanes;
    const uint64_t bytes =
        bits.memory == Memory::Registers ? bits.bytes : bytes_of_bits(lanes, lanes.repeats);
    sweep.instruction.writes("dst", bits, {bytes});
    sweep.issue([&](const Chunk& chunk) {
        double left[kChunkElements], right[kChunkElements];
        read_doubles(src0.dtype, chunk.src[0], chunk.count, left);
        if (src1.tensor) read_doubles(src0.dtype, chunk.src[1], chunk.count, right);
        uint8_t* result = chunk.world.data(bits) + chunk.first / 8;
        std::memset(result, 0,
                    bits.memory == Memory::Registers ? bytes : divide_up(chunk.count, 8));
        const bool is_prefix = lanes.is_prefix();
        for (uint32_t i = 0; i < chunk.count; ++i) {
            const bool bit = holds_for(mode, left[i], src1.tensor ? right[i] : src1.scalar) &&
                             (is_prefix || lanes.is_active(0, i));
            result[i / 8] |= static_cast<uint8_t>(bit << i % 8);
        }
    });
}

template <typename Word>
void choose(const Chunk& chunk, const uint8_t* bits, const uint8_t* scalar) {
    const Word* src0 = reinterpret_cast<const Word*>(chunk.src[0]);
    const Word* src1 = reinterpret_cast<const Word*>(scalar ? scalar : chunk.src[1]);
    const uint32_t step = scalar ? 0 : 1;
    for (uint32_t i = 0; i < chunk.count; ++i) {
        const Word picks = static_cast<Word>(-(bits[i / 8] >> i % 8 & 1));
        reinterpret_cast<Word*>(chunk.dst)[i] =
            static_cast<Word>((src0[i] & picks) | (src1[i * step] & ~picks));
    }
}

// With neither a second tensor nor `scalar`, the compare register holds the scalar.
void issue_select(const Tensor& dst, const Tensor& bits, const Tensor& src0, const Tensor* src1,
                  const uint8_t* scalar, SELMODE mode, const Range& range) {
    Sweep sweep("vsel", "select", range, dst.dtype);
    sweep.writes(dst);
    sweep.reads("src0", src0);
    if (src1) sweep.reads("src1", *src1);
    if (!src1 && !scalar)
        sweep.instruction.reads("src1", compare_register(), {bytes_of(dst.dtype)});
    const Lanes& lanes = sweep.lanes;
    const bool reuses_bits = mode == SELMODE::VSEL_CMPMASK_SPR;
    sweep.instruction.reads(
        "selMask", bits, {bytes_of_bits(lanes, reuses_bits && lanes.repeats ? 1 : lanes.repeats)});
    sweep.issue([&](const Chunk& chunk) {
        const uint8_t* chosen = chunk.world.data(bits);
        uint8_t repeated[kChunkElements / 8];
        if (reuses_bits) {
            for (uint32_t i = 0; i < divide_up(chunk.count, 8); ++i)
                repeated[i] = chosen[i % (lanes.width / 8)];
        }
        chosen = reuses_bits ? repeated : chosen + chunk.first / 8;
        const uint8_t* constant = src1 || scalar ? scalar : chunk.world.data(compare_register());
        dst.dtype == DType::Half ? choose<uint16_t>(chunk, chosen, constant)
                                 : choose<uint32_t>(chunk, chosen, constant);
    });
}

void move_compare_register(const Tensor& dst, const Tensor& src) {
    const uint32_t bytes = static_cast<uint32_t>(compare_register().bytes);
    Instruction move(Pipe::V, "movemask");
    move.writes("dst", dst, {bytes}, bytes).reads("src", src, {bytes}, bytes);
    move.work = Lanes(counted(1), DType::Half).work("adds");
    move.issue([&](const World& world) { std::memcpy(world.data(dst), world.data(src), bytes); });
}

}  // namespace

void compare(const Tensor& bits, const Tensor& src0, Source src1, CMPMODE mode,
             const Range& range) {
    if (src0.dtype == DType::Int32 && mode != CMPMODE::EQ) {
        Finding("unsupported-dtype",
                say("on A2, {} on int32_t has only CMPMODE::EQ", current_origin().api))
            .fix(say("Cast both sides to float, which is exact up to 16777216"))
            .fault();
    }
    require_ub("dst", bits);
    issue_compare(bits, src0, src1, mode, range);
}

void compare_into_register(const Tensor& src0, const Tensor& src1, CMPMODE mode,
                           const Range& range) {
    Range once = range;
    if (once.is_counted && once.count > lanes_of(src0.dtype)) once.count = lanes_of(src0.dtype);
    issue_compare(compare_register(), src0, src1, mode, once);
}

void select(const Tensor& dst, const Tensor& bits, const Tensor& src0, Source src1, SELMODE mode,
            const Range& range) {
    if ((mode == SELMODE::VSEL_TENSOR_SCALAR_MODE) == (src1.tensor != nullptr)) {
        invalid_argument(say("the mode of Select does not match its src1"),
                         say("use VSEL_TENSOR_SCALAR_MODE with a scalar, and "
                             "VSEL_TENSOR_TENSOR_MODE with a tensor"));
    }
    require_ub("selMask", bits);
    const uint64_t scalar = bits_of_number(src1.scalar, dst.dtype);
    issue_select(dst, bits, src0, src1.tensor,
                 src1.tensor ? nullptr : reinterpret_cast<const uint8_t*>(&scalar), mode, range);
}

void select_by_register(const Tensor& dst, const Tensor& first, const Tensor& second, SELMODE mode,
                        const Range& range) {
    if (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE)
        return issue_select(dst, first, second, nullptr, nullptr, mode, range);
    Tensor bits = compare_register();
    if (mode == SELMODE::VSEL_TENSOR_TENSOR_MODE && core_has(Pipe::V)) {
        uint32_t address = 0;
        Instruction fetch(Pipe::V, "movemask");
        std::memcpy(&address, fetch.inspect("selMask", bits, {sizeof address}), sizeof address);
        bits = tensor_at(address, DType::UInt8);
    }
    issue_select(dst, bits, first, &second, nullptr, mode, range);
}

void load_compare_register(const Tensor& src) { move_compare_register(compare_register(), src); }
void store_compare_register(const Tensor& dst) { move_compare_register(dst, compare_register()); }

}  // namespace emu::vec
