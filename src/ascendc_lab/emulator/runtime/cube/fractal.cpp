#include "cube/fractal.h"

#include <cstring>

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

}  // namespace

void transpose_fractal(const uint8_t* source, uint8_t* target) {
    transpose<Shorts, 8>(source, target, kFractalRowBytes);
}

void transpose_words(const uint8_t* source, uint8_t* target, uint32_t target_pitch) {
    transpose<Words, 4>(source, target, target_pitch);
}

}  // namespace emu
