// HF32, the mode in which Mmad rounds float inputs to fewer fraction bits and runs twice as fast.
#pragma once

#include <cstdint>

namespace emu {

struct Hf32 {
    static constexpr uint32_t kFractionBits = 11;
    enum class Ties : uint8_t { ToEven, ToZero, AwayFromZero };

    bool enabled = false;
    Ties ties = Ties::ToEven;
};

// The current core's.
Hf32& hf32_mode();

}  // namespace emu
