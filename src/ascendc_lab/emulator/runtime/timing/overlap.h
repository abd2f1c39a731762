// Marks waits that the hardware resolves fractal by fractal, as it does for unit flags.
#pragma once

namespace emu::timing {

// While this lives, an `await` holds back the end of the pipe's next instruction, not its start.
// The pipe counts as busy meanwhile, as it does in msProf, but the timeline shows it as stalled
// until the instruction that it waits for has begun.
class OverlappedWaits {
public:
    OverlappedWaits() { active = true; }
    ~OverlappedWaits() { active = false; }
    OverlappedWaits(const OverlappedWaits&) = delete;
    OverlappedWaits& operator=(const OverlappedWaits&) = delete;

    inline static bool active = false;
};

}  // namespace emu::timing
