// Marks waits that the hardware resolves fractal by fractal, as it does for unit flags.
#pragma once

namespace emu::timing {

// While this lives, an `await` holds back the end of the pipe's next instruction, not its start.
class OverlappedWaits {
public:
    OverlappedWaits() { active = true; }
    ~OverlappedWaits() { active = false; }
    OverlappedWaits(const OverlappedWaits&) = delete;
    OverlappedWaits& operator=(const OverlappedWaits&) = delete;

    inline static bool active = false;
};

}  // namespace emu::timing
