#include "core/sync.h"

#include "core/observer.h"

namespace emu {
namespace {

Clock& clock_of(Core& self, Pipe pipe) { return self.clocks[static_cast<int>(pipe)]; }

// The clock of a pipe once all that was issued to it has finished.
Clock drained(Core& self, Pipe pipe) {
    Clock clock = clock_of(self, pipe);
    // The scalar unit issues the signal, so its own earlier work is done too.
    for (const Pipe finished : {pipe, Pipe::S}) {
        clock.advance(finished, self.steps[static_cast<int>(finished)]++);
    }
    return clock;
}

void learn(Core& self, Pipe pipe, const Clock& clock) {
    clock_of(self, pipe).join(clock);
    if (pipe != Pipe::S) return;
    for (int other = 1; other < kPipeCount; ++other) self.clocks[other].join(self.clocks[0]);
}

}  // namespace

Signal signal(Pipe pipe) {
    static uint64_t last_id = 0;
    if (pipe == Pipe::All) {
        barrier(Pipe::All);
        pipe = Pipe::S;
    }
    Core& self = core();
    Signal sent{++last_id, drained(self, pipe)};
    for (const auto& observer : observers())
        observer->signal(self, pipe, sent.id, current_origin());
    return sent;
}

void await(Pipe pipe, const Signal& signal) {
    if (signal.id == 0) return;
    if (pipe == Pipe::All) pipe = Pipe::S;
    Core& self = core();
    learn(self, pipe, signal.clock);
    for (const auto& observer : observers())
        observer->await(self, pipe, signal.id, current_origin());
}

void barrier(Pipe pipe) {
    Core& self = core();
    if (pipe == Pipe::All) {
        Clock all(self.id);
        for (int each = 0; each < kPipeCount; ++each)
            all.join(drained(self, static_cast<Pipe>(each)));
        self.clocks.fill(all);
    } else {
        clock_of(self, pipe).advance(pipe, self.steps[static_cast<int>(pipe)]++);
    }
    for (const auto& observer : observers()) observer->barrier(self, pipe, current_origin());
}

}  // namespace emu
