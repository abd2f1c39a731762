#include "checker/deadlock.h"

#include <algorithm>
#include <cstring>

#include "checker/origins.h"
#include "core/launch.h"

namespace emu {

void report(const Deadlock& deadlock) {
    const auto& waiting = deadlock.waiting;
    const Deadlock::Waiter& first = waiting.front();
    Finding finding(first.kind, say("the kernel hangs: {} waits for {}", first.core, first.what));
    finding.at(first.origin);
    for (auto waiter = waiting.begin(); waiter != waiting.end(); ++waiter) {
        const auto same_line = [&](const auto& other) { return other.origin == waiter->origin; };
        if (std::any_of(waiting.begin(), waiter, same_line)) continue;
        const auto count = std::count_if(waiter, waiting.end(), same_line);
        finding.label(waiter->origin,
                      count == 1 ? say("{} waits here", waiter->core)
                                 : say("{} cores wait here, {} among them", count, waiter->core));
    }
    if (deadlock.returned) {
        finding.label(deadlock.its_last_call,
                      say("{} returned, and this was its last call", deadlock.first_returned));
        finding.note(say("cores that have returned: {}", deadlock.returned));
    }
    const uint32_t resident = launch_info().resident_blocks;
    const bool is_barrier = !std::strcmp(first.kind, "barrier-deadlock");
    if (deadlock.unstarted_blocks && is_barrier && !deadlock.returned) {
        finding.note(
            say("the chip runs {} blocks at once, so the other {} cannot start until these end",
                resident, deadlock.unstarted_blocks));
        finding.fix(say("launch at most {} blocks, and let each loop over its share", resident));
    } else if (is_barrier) {
        finding.fix(
            say("make every core reach the same barriers in the same order, even a core that "
                "has no data"));
    } else {
        finding.fix(
            say("give each wait one set with the same id, on every path through the kernel"));
    }
    finding.error();
}

}  // namespace emu
