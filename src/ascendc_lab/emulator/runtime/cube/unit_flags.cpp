#include "cube/unit_flags.h"

#include <algorithm>
#include <array>
#include <memory>

#include "basic/positions.h"
#include "core/core.h"
#include "core/sync.h"
#include "cube/fractal.h"
#include "timing/overlap.h"

namespace emu {
namespace {

struct Flip {
    Signal signal;
    Origin origin;
    bool awaited = false;
};

struct Flag {
    bool is_set = false;
    std::shared_ptr<Flip> last_flip;
};

struct UnitFlags : State {
    std::array<Flag, AscendC::TOTAL_L0C_SIZE / kSumFractalBytes> flags;
};

void report_stuck(Pipe pipe, uint32_t stuck, uint32_t total, const Flip* last_flip) {
    if (pipe == Pipe::FIX) {
        Finding("unpaired-flag",
                say("{} waits for the unit flags of {} of its {} fractals, which no Mmad has set",
                    current_origin().api, stuck, total))
            .fix(say("give the last Mmad into these sums unitFlag = 3, and copy no more than it "
                     "computed"))
            .fault();
    }
    Finding finding(
        "unpaired-flag",
        say("Mmad waits for the unit flags of {} of its {} fractals, which no Fixpipe has cleared",
            stuck, total));
    finding.label(last_flip->origin, say("this Mmad set them"));
    finding.fix(
        say("use unitFlag = 2 until the last Mmad, then copy out all that it computed with "
            "unitFlag = 3"));
    // Of a result that was only partly copied out, the reference says that it "may" fail.
    stuck == total ? finding.fault() : finding.warning();
}

}  // namespace

template <typename Visit>
void UnitFlagUse::for_each_flag(Visit visit) const {
    auto& flags = core().state<UnitFlags>().flags;
    sums_.for_each_run(address_, [&](uint64_t begin, uint64_t end) {
        const uint64_t last = std::min<uint64_t>(pieces(end, kSumFractalBytes), flags.size());
        for (uint64_t index = begin / kSumFractalBytes; index < last; ++index) visit(flags[index]);
    });
}

UnitFlagUse::UnitFlagUse(Pipe pipe, uint8_t mode, const Tensor& l0c, const Pattern& sums)
    : pipe_(pipe), mode_(mode), address_(l0c.address), sums_(sums) {
    if (mode == 0) return;
    if (mode != kKeepUnitFlag && mode != kFlipUnitFlag) {
        invalid_argument(say("unitFlag is {}", mode), say("use 0, 2 or 3"));
    }
    const timing::OverlappedWaits overlapped;
    uint32_t stuck = 0, total = 0;
    const Flip* culprit = nullptr;
    for_each_flag([&](const Flag& flag) {
        ++total;
        if (flag.is_set != (pipe == Pipe::FIX)) {
            ++stuck;
            culprit = flag.last_flip.get();
        } else if (flag.last_flip && !flag.last_flip->awaited) {
            await(pipe, flag.last_flip->signal);
            flag.last_flip->awaited = true;
        }
    });
    if (stuck) report_stuck(pipe, stuck, total, culprit);
}

void UnitFlagUse::finish() const {
    if (mode_ != kFlipUnitFlag) return;
    const auto flip = std::make_shared<Flip>(Flip{signal(pipe_), current_origin()});
    for_each_flag([&](Flag& flag) { flag = {pipe_ == Pipe::M, flip}; });
}

void clear_unit_flags() {
    for (Flag& flag : core().state<UnitFlags>().flags) {
        if (flag.is_set) flag = {};
    }
}

}  // namespace emu
