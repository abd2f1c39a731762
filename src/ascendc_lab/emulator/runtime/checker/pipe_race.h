// The finding for two instructions of one core that nothing puts in order.
#pragma once

#include "checker/origins.h"
#include "core/instruction.h"
#include "emu/finding.h"

namespace emu {

struct EarlierAccess {
    Pipe pipe;
    OriginId origin;
    bool wrote;
};

// Inserts the barrier or flag that the compiler would, or else reports missing-sync.
// `overlap` is the first byte that both touch, in the memory or allocation.
void settle_pipe_race(const Instruction& later, const Access& access, const EarlierAccess& earlier,
                      uint64_t overlap);

// False if a race between these two calls has been reported the other way round.
bool is_new_conflict(OriginId earlier, OriginId later);

}  // namespace emu
