// Which lanes each repeat of an instruction covers, and where they lie in an operand.
#pragma once

#include <vector>

#include "core/instruction.h"
#include "vector/range.h"

namespace emu::vec {

inline constexpr uint32_t kBlockBytes = 32, kRepeatBytes = 256, kMaxLanes = 128;

constexpr uint32_t lanes_of(DType widest_type) {
    return bits_of(widest_type) <= 16 ? kMaxLanes : kRepeatBytes * 8 / bits_of(widest_type);
}

constexpr DType wider(DType left, DType right) {
    return bits_of(right) > bits_of(left) ? right : left;
}

constexpr uint64_t divide_up(uint64_t value, uint64_t unit) { return (value + unit - 1) / unit; }
constexpr uint64_t round_up(uint64_t value, uint64_t unit) { return divide_up(value, unit) * unit; }

inline bool overlap(const Tensor& one, uint64_t bytes, const Tensor& other, uint64_t other_bytes) {
    return one.address < other.address + other_bytes && other.address < one.address + bytes;
}

// Ranges for APIs that are built from instructions. They leave the mask register alone.
inline Range counted(uint64_t count, Stride dst = {}, Stride src0 = {}, Stride src1 = {}) {
    return {true, count, {}, dst, src0, src1};
}
Range rows_of(uint32_t lanes, uint64_t times, Stride dst = {}, Stride src0 = {}, Stride src1 = {});

class Lanes {
public:
    __extension__ using Bits = unsigned __int128;

    Lanes(const Range& range, DType widest_type);

    Bits active(uint64_t repeat) const { return repeat + 1 == repeats ? last : mask; }
    bool is_active(uint64_t repeat, uint32_t lane) const { return active(repeat) >> lane & 1; }
    // One past the highest active lane.
    uint32_t end(uint64_t repeat) const;
    // Whether the active lanes are simply the first `elements`.
    bool is_prefix() const;
    Work work(const char* cost) const;

    DType dtype;
    uint32_t width;
    uint64_t repeats;
    uint64_t elements;
    Bits mask, last;
};

Lanes::Bits first_lanes(uint32_t count);
uint32_t count_of(Lanes::Bits bits);

// A tensor as an instruction steps through it.
class Operand {
public:
    // Consecutive active lanes. Both places are in bytes from the start of a repeat.
    struct Piece {
        uint32_t packed;
        uint32_t placed;
        uint32_t bytes;
    };

    Operand(const char* role_name, const Tensor& operand, Stride steps, const Lanes& active_lanes);

    // For results that fill only 16 bytes of each block.
    void use_half_blocks(bool second_half);
    // Whether the active lanes are one run of bytes from the tensor's start.
    bool is_dense() const;
    uint64_t repeat_bytes() const { return uint64_t{stride.repeat} * kBlockBytes; }
    uint64_t extent() const;
    const std::vector<Piece>& pieces(uint64_t repeat) const;

    void declare(Instruction& instruction, Use use) const;
    // Move one repeat's active lanes between the operand and a packed buffer of 256 bytes.
    void load(const uint8_t* base, uint64_t repeat, uint8_t* packed) const;
    void store(uint8_t* base, uint64_t repeat, const uint8_t* packed) const;

    const char* role;
    Tensor tensor;
    Stride stride;
    const Lanes& lanes;

private:
    std::vector<Piece> cut(Lanes::Bits active) const;

    uint32_t block_bytes_ = kBlockBytes;
    uint32_t block_offset_ = 0;
    mutable std::vector<Piece> pieces_, last_pieces_;
};

void require_ub(const char* role, const Tensor& tensor);

}  // namespace emu::vec
