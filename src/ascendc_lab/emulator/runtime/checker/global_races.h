// Finds races in global memory, between cores and between the pipes of one core.
#pragma once

#include <optional>
#include <vector>

#include "checker/global_history.h"

namespace emu {

// Made before the instruction executes and finished after, since two cores that store the same
// values race harmlessly.
class GlobalRaceCheck {
public:
    explicit GlobalRaceCheck(const Instruction& instruction);
    void finish();

private:
    struct Overlap {
        const Access* access;
        Stamp earlier;
        uint64_t begin;
        std::vector<uint8_t> old_bytes;
    };

    void judge(const Access& access, uint64_t begin, uint64_t end, const Stamp& earlier);
    void report(const Overlap& overlap, bool changes_values) const;

    const Instruction& instruction_;
    std::vector<Overlap> overlaps_;
    bool reported_ = false;
};

}  // namespace emu
