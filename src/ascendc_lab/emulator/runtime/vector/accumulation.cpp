#include "vector/accumulation.h"

#include <cstring>

#include "emu/finding.h"
#include "vector/convert.h"
#include "vector/state.h"

namespace emu::vec {
namespace {

// Fewer steps than this are ordinary additions.
constexpr uint32_t kLongSum = 8;

// Sums that share a line take turns in the few slots; the shortest one gives way.
RunningSum& running_sum(uint64_t address, int line) {
    RunningSum* shortest = nullptr;
    for (RunningSum& sum : unit_state().running_sums) {
        if (sum.address == address && sum.line == line) return sum;
        if (!shortest || sum.terms < shortest->terms) shortest = &sum;
    }
    *shortest = {};
    shortest->address = address;
    shortest->line = line;
    return *shortest;
}

}  // namespace

void check_half_sum(float rounded, double exact, double magnitude, uint64_t terms) {
    if (!__builtin_isfinite(magnitude)) return;
    const bool overflowed = !__builtin_isfinite(rounded);
    if (!overflowed && __builtin_fabs(rounded - exact) <= 0.01 * magnitude) return;
    Finding("half-accumulation",
            say("a sum of {} terms in half gives {} instead of {}", terms, rounded, exact))
        .note(overflowed ? say("half reaches only 65504")
                         : say("half keeps 11 bits, so a term under 1/2048 of the total is lost"))
        .fix(say("Cast the terms to float, accumulate in float, and Cast the result back"))
        .warning();
}

void follow_running_sum(uint64_t address, const uint8_t* total, const uint8_t* term,
                        uint32_t count) {
    if (count > RunningSum::kLanes) count = RunningSum::kLanes;
    float totals[RunningSum::kLanes], terms[RunningSum::kLanes];
    to_float(reinterpret_cast<const half*>(total), totals, count);
    to_float(reinterpret_cast<const half*>(term), terms, count);

    RunningSum& sum = running_sum(address, current_origin().line);
    const bool continues =
        sum.terms && std::memcmp(totals, sum.rounded, count * sizeof(float)) == 0;
    sum.terms = continues ? sum.terms + 1 : 1;
    for (uint32_t lane = 0; lane < count; ++lane) {
        sum.exact[lane] = (continues ? sum.exact[lane] : totals[lane]) + terms[lane];
        sum.magnitude[lane] = (continues ? sum.magnitude[lane] : __builtin_fabsf(totals[lane])) +
                              __builtin_fabsf(terms[lane]);
        totals[lane] += terms[lane];
    }
    half rounded[RunningSum::kLanes];
    from_float(totals, rounded, count);
    to_float(rounded, sum.rounded, count);
    if (sum.terms < kLongSum) return;
    for (uint32_t lane = 0; lane < count; ++lane) {
        check_half_sum(sum.rounded[lane], sum.exact[lane], sum.magnitude[lane], sum.terms);
    }
}

}  // namespace emu::vec
