// The ordering that queues, flags and barriers are made of.
#pragma once

#include <cstdint>
#include <functional>

#include "core/clock.h"
#include "emu/finding.h"

namespace emu {

// The moment when a pipe has finished everything issued to it so far.
struct Signal {
    uint64_t id = 0;  // 0 for none, which `await` passes at once
    Clock clock;
};

Signal signal(Pipe pipe);

// Holds later instructions of `pipe`, on this core or another than the signal's, until the signal.
// Holding S holds every pipe, since S issues their instructions.
void await(Pipe pipe, const Signal& signal);

// Holds later instructions of `pipe` until its earlier ones finish.
void barrier(Pipe pipe);

// Lets other cores run until `ready()`. If none can, the launch ends with a finding of `kind` that
// says this core "waits for <what()>".
void block_until(const std::function<bool()>& ready, const char* kind,
                 const std::function<Text()>& what);

// Gives the other cores a turn.
void yield();

}  // namespace emu
