// Explains a launch in which every core that is left waits.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "emu/finding.h"

namespace emu {

struct Deadlock {
    struct Waiter {
        std::string core;
        Origin origin;
        const char* kind;
        Text what;
    };

    std::vector<Waiter> waiting;
    uint32_t returned = 0;
    std::string first_returned;
    Origin its_last_call;
    uint32_t unstarted_blocks = 0;
};

void report(const Deadlock& deadlock);

}  // namespace emu
