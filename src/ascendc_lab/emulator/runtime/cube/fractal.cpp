#include "cube/fractal.h"

#include <cstring>

#include "emu/finding.h"

namespace emu {
namespace {

using Shorts = uint16_t __attribute__((vector_size(16)));
using Words = uint32_t __attribute__((vector_size(16)));

#ifdef __clang__
#define SHUFFLE(Lanes, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(Lanes, a, b, ...) __builtin_shuffle(a, b, Lanes{__VA_ARGS__})
#endif
Shorts zip_low(Shorts a, Shorts b) { return SHUFFLE(Shorts, a, b, 0, 8, 1, 9, 2, 10, 3, 11); }
Shorts zip_high(Shorts a, Shorts b) { return SHUFFLE(Shorts, a, b, 4, 12, 5, 13, 6, 14, 7, 15); }
Words zip_low(Words a, Words b) { return SHUFFLE(Words, a, b, 0, 4, 1, 5); }
Words zip_high(Words a, Words b) { return SHUFFLE(Words, a, b, 2, 6, 3, 7); }

// Transposes a square of 32-byte rows, a quarter at a time. Zipping the first half of a quarter's
// rows with the second half, log2(Side) times over, transposes it.
template <typename Lanes, int Side>
void transpose(const uint8_t* source, uint8_t* target, uint32_t target_pitch) {
    for (int quarter = 0; quarter < 4; ++quarter) {
        const int down = quarter / 2, across = quarter % 2;
        const uint8_t* from = source + down * Side * kFractalRowBytes + across * sizeof(Lanes);
        uint8_t* to = target + across * Side * target_pitch + down * sizeof(Lanes);
        Lanes rows[Side];
#pragma GCC unroll 8
        for (int row = 0; row < Side; ++row) {
            std::memcpy(&rows[row], from + row * kFractalRowBytes, sizeof(Lanes));
        }
#pragma GCC unroll 3
        for (int round = 0; round < (Side == 8 ? 3 : 2); ++round) {
            Lanes zipped[Side];
#pragma GCC unroll 4
            for (int row = 0; row < Side / 2; ++row) {
                zipped[2 * row] = zip_low(rows[row], rows[row + Side / 2]);
                zipped[2 * row + 1] = zip_high(rows[row], rows[row + Side / 2]);
            }
#pragma GCC unroll 8
            for (int row = 0; row < Side; ++row) rows[row] = zipped[row];
        }
#pragma GCC unroll 8
        for (int row = 0; row < Side; ++row) {
            std::memcpy(to + row * target_pitch, &rows[row], sizeof(Lanes));
        }
    }
}

const char* position_of(Memory memory) {
    switch (memory) {
        case Memory::L1:
            return "L1 (A1, B1, C1)";
        case Memory::L0A:
            return "L0A (A2)";
        case Memory::L0B:
            return "L0B (B2)";
        case Memory::L0C:
            return "L0C (CO1)";
        case Memory::BT:
            return "BT (C2)";
        case Memory::FB:
            return "FB (C2PIPE2GM)";
        default:
            return name_of(memory);
    }
}

}  // namespace

void transpose_fractal(const uint8_t* source, uint8_t* target) {
    transpose<Shorts, 8>(source, target, kFractalRowBytes);
}

void transpose_words(const uint8_t* source, uint8_t* target, uint32_t target_pitch) {
    transpose<Words, 4>(source, target, target_pitch);
}

void require_memory(const char* role, const Tensor& operand,
                    std::initializer_list<Memory> allowed) {
    for (const Memory memory : allowed) {
        if (memory == operand.memory) return;
    }
    Text choices = position_of(*allowed.begin());
    for (auto next = allowed.begin() + 1; next != allowed.end(); ++next) {
        choices = say("{} or {}", choices, position_of(*next));
    }
    invalid_argument(say("{} cannot use a {} that lies in {}", current_origin().api, role,
                         position_of(operand.memory)),
                     say("give it a tensor in {}", choices));
}

void report_overlapping_rows(const char* field, uint64_t stride, uint64_t least) {
    Finding("row-pitch", say("{} is {}, so the rows that {} writes overlap", field, stride,
                             current_origin().api))
        .note(say("the chip writes overlapping rows in no fixed order"))
        .fix(say("make {} at least {}", field, least))
        .error();
}

}  // namespace emu
