#include "vector/lanes.h"

#include <cstring>

#include "emu/finding.h"

namespace emu::vec {

using Bits = Lanes::Bits;

Bits first_lanes(uint32_t count) { return count >= kMaxLanes ? ~Bits{0} : (Bits{1} << count) - 1; }

uint32_t count_of(Bits bits) {
    return __builtin_popcountll(static_cast<uint64_t>(bits)) +
           __builtin_popcountll(static_cast<uint64_t>(bits >> 64));
}

Lanes::Lanes(const Range& range, DType widest_type)
    : dtype(widest_type), width(lanes_of(widest_type)) {
    mask = last = first_lanes(width);
    if (range.is_counted) {
        repeats = divide_up(range.count, width);
        elements = range.count;
        if (range.count % width) last = first_lanes(range.count % width);
    } else {
        mask = last = mask & (Bits{range.mask[1]} << 64 | range.mask[0]);
        repeats = mask ? range.count : 0;
        elements = repeats * count_of(mask);
    }
}

uint32_t Lanes::end(uint64_t repeat) const {
    const uint64_t high = static_cast<uint64_t>(active(repeat) >> 64);
    return high ? 128 - __builtin_clzll(high)
                : 64 - __builtin_clzll(static_cast<uint64_t>(active(repeat)));
}

bool Lanes::is_prefix() const {
    return (repeats <= 1 || mask == first_lanes(width)) && (last & (last + 1)) == 0;
}

Work Lanes::work(const char* cost) const {
    Work result;
    result.cost = cost;
    result.dtype = dtype;
    result.repeats = repeats;
    result.elements = elements;
    return result;
}

void require_ub(const char* role, const Tensor& tensor) {
    if (tensor.memory == Memory::UB || !core_has(Pipe::V)) return;
    const Text fix = say("take it from AllocTensor, DeQue or Get at VECIN, VECOUT or VECCALC");
    if (tensor.memory == Memory::GM) {
        invalid_argument(say("{} of {} is a LocalTensor that was never given a buffer", role,
                             current_origin().api),
                         fix);
    }
    invalid_argument(say("{} of {} lies in {}, and the vector unit reaches only UB", role,
                         current_origin().api, name_of(tensor.memory)),
                     fix);
}

Operand::Operand(const char* role_name, const Tensor& operand, Stride steps,
                 const Lanes& active_lanes)
    : role(role_name), tensor(operand), stride(steps), lanes(active_lanes) {
    if (stride.repeat == Stride::kPacked)
        stride.repeat = bytes_of(tensor.dtype, lanes.width) / kBlockBytes;
    if (lanes.repeats) require_ub(role, tensor);
    constexpr Bits even_lanes = ~Bits{0} / 3;
    if (tensor.dtype == DType::Int4 && ((lanes.last ^ lanes.last >> 1) & even_lanes)) {
        invalid_argument(
            say("{} would touch half a byte of an int4b_t tensor", current_origin().api),
            say("use an even count, or a mask that takes elements in pairs"));
    }
}

void Operand::use_half_blocks(bool second_half) {
    block_bytes_ = kBlockBytes / 2;
    block_offset_ = second_half ? kBlockBytes / 2 : 0;
}

bool Operand::is_dense() const {
    return lanes.is_prefix() && stride.block == 1 && block_bytes_ == kBlockBytes &&
           (lanes.repeats <= 1 || repeat_bytes() == bytes_of(tensor.dtype, lanes.width));
}

uint64_t Operand::extent() const {
    if (is_dense()) return bytes_of(tensor.dtype, lanes.elements);
    const uint64_t blocks = divide_up(bytes_of(tensor.dtype, lanes.end(0)), block_bytes_);
    return (lanes.repeats - 1) * repeat_bytes() + ((blocks - 1) * stride.block + 1) * kBlockBytes;
}

std::vector<Operand::Piece> Operand::cut(Bits active) const {
    const uint32_t bits = bits_of(tensor.dtype), step = bits < 8 ? 2 : 1, bytes = bits * step / 8;
    std::vector<Piece> result;
    for (uint32_t lane = 0; lane < lanes.width; lane += step) {
        if (!(active >> lane & 1)) continue;
        const uint32_t packed = lane * bits / 8;
        const uint32_t placed = packed / block_bytes_ * stride.block * kBlockBytes + block_offset_ +
                                packed % block_bytes_;
        if (!result.empty() && result.back().packed + result.back().bytes == packed &&
            result.back().placed + result.back().bytes == placed) {
            result.back().bytes += bytes;
        } else {
            result.push_back({packed, placed, bytes});
        }
    }
    return result;
}

const std::vector<Operand::Piece>& Operand::pieces(uint64_t repeat) const {
    const Bits active = lanes.active(repeat);
    std::vector<Piece>& known = active == lanes.mask ? pieces_ : last_pieces_;
    if (known.empty()) known = cut(active);
    return known;
}

void Operand::declare(Instruction& instruction, Use use) const {
    Work& work = instruction.work;
    work.operands[work.operand_count++] = {static_cast<uint32_t>(tensor.address),
                                           static_cast<uint16_t>(stride.block),
                                           static_cast<uint16_t>(stride.repeat), is_write(use)};
    // An operand that is off its boundary ends the launch whichever lanes are active.
    if (is_dense() || tensor.address % kBlockBytes) {
        instruction.uses(use, role, tensor, {extent()});
        return;
    }
    const auto declare_repeats = [&](uint64_t begin, uint64_t count) {
        for (const Piece& piece : pieces(begin)) {
            // With a block stride of 0, the first block covers the rest.
            if (stride.block == 0 && piece.packed && pieces(begin)[0].bytes == kBlockBytes) break;
            instruction.uses(use, role, tensor.plus_bytes(begin * repeat_bytes() + piece.placed),
                             {piece.bytes, static_cast<uint32_t>(count), repeat_bytes()}, 1);
        }
    };
    const uint64_t whole = lanes.repeats - (lanes.last != lanes.mask);
    if (whole) declare_repeats(0, whole);
    if (whole < lanes.repeats) declare_repeats(whole, 1);
}

void Operand::load(const uint8_t* base, uint64_t repeat, uint8_t* packed) const {
    base += repeat * repeat_bytes();
    for (const Piece& piece : pieces(repeat))
        std::memcpy(packed + piece.packed, base + piece.placed, piece.bytes);
}

void Operand::store(uint8_t* base, uint64_t repeat, const uint8_t* packed) const {
    base += repeat * repeat_bytes();
    for (const Piece& piece : pieces(repeat))
        std::memcpy(base + piece.placed, packed + piece.packed, piece.bytes);
}

}  // namespace emu::vec
