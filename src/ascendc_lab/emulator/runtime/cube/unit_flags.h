// Unit flags: a bit for each fractal of L0C, with which Mmad and Fixpipe order one another.
#pragma once

#include <cstdint>

#include "core/instruction.h"

namespace emu {

inline constexpr uint8_t kKeepUnitFlag = 2, kFlipUnitFlag = 3;

// One instruction's use of the flags. Mmad waits for clear flags and Fixpipe for set ones; in mode
// 3 the instruction then flips them, in mode 2 it leaves them, and in mode 0 it ignores them.
class UnitFlagUse {
public:
    // Waits. `pipe` is M or FIX, and `sums` is the instruction's pattern in `l0c`.
    UnitFlagUse(Pipe pipe, uint8_t mode, const Tensor& l0c, const Pattern& sums);

    // Call once the instruction is issued.
    void finish() const;

private:
    template <typename Visit>
    void for_each_flag(Visit visit) const;

    Pipe pipe_;
    uint8_t mode_;
    uint64_t address_;
    Pattern sums_;
};

void clear_unit_flags();

}  // namespace emu
