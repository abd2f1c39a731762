// Vector clocks: which instructions are known to be complete at some point of a pipe.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "emu/pipe.h"

namespace emu {

class Clock {
public:
    Clock() = default;
    explicit Clock(uint32_t core) : core_(core) {}

    // Whether everything up to `step` of that pipe is complete. Steps count from 1.
    bool covers(uint32_t core, Pipe pipe, uint32_t step) const {
        return core == core_ ? own_[static_cast<int>(pipe)] >= step
                             : others_ && covers_other(core, pipe, step);
    }
    void advance(Pipe pipe, uint32_t step) { own_[static_cast<int>(pipe)] = step; }
    void join(const Clock& other);

private:
    using Steps = std::array<uint32_t, kPipeCount>;
    using StepsByCore = std::vector<std::pair<uint32_t, Steps>>;

    bool covers_other(uint32_t core, Pipe pipe, uint32_t step) const;

    uint32_t core_ = 0;
    Steps own_{};
    // Sorted by core. Shared, since it changes only when cores synchronise.
    std::shared_ptr<const StepsByCore> others_;
};

}  // namespace emu
