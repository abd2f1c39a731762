#include "core/clock.h"

#include <algorithm>

namespace emu {
namespace {

constexpr auto kCoreBefore = [](const auto& entry, uint32_t core) { return entry.first < core; };

template <typename Steps>
void raise(Steps& steps, const Steps& other) {
    for (int pipe = 0; pipe < kPipeCount; ++pipe) steps[pipe] = std::max(steps[pipe], other[pipe]);
}

}  // namespace

bool Clock::covers_other(uint32_t core, Pipe pipe, uint32_t step) const {
    const auto found = std::lower_bound(others_->begin(), others_->end(), core, kCoreBefore);
    return found != others_->end() && found->first == core &&
           found->second[static_cast<int>(pipe)] >= step;
}

void Clock::join(const Clock& other) {
    if (other.core_ == core_) {
        raise(own_, other.own_);
        if (!others_) others_ = other.others_;
        if (!other.others_ || other.others_ == others_) return;
    }
    StepsByCore merged = others_ ? *others_ : StepsByCore{};
    const auto learn = [&](uint32_t core, const Steps& steps) {
        if (core == core_) return raise(own_, steps);
        const auto found = std::lower_bound(merged.begin(), merged.end(), core, kCoreBefore);
        if (found != merged.end() && found->first == core) return raise(found->second, steps);
        merged.insert(found, {core, steps});
    };
    learn(other.core_, other.own_);
    if (other.others_) {
        for (const auto& [core, steps] : *other.others_) learn(core, steps);
    }
    // Sharing an equal list lets the next join of these two clocks return early.
    if (other.core_ == core_ && merged == *other.others_) {
        others_ = other.others_;
    } else {
        others_ = std::make_shared<const StepsByCore>(std::move(merged));
    }
}

}  // namespace emu
