// Checks of the limits that the API reference sets on arguments.
#pragma once

#include <initializer_list>

#include "emu/tensor.h"

namespace emu::vec {

struct NamedValue {
    template <typename T>
    NamedValue(const char* label, T number) : name(label), value(static_cast<double>(number)) {}

    const char* name;
    double value;
};

// `rule` is a formula over the reference's names, such as "1 <= n <= inner", which needs no
// translation. `expect` warns, for what the emulator can still compute; `require` ends the launch.
void expect(bool is_kept, const char* rule, std::initializer_list<NamedValue> values);
void require(bool is_kept, const char* rule, std::initializer_list<NamedValue> values);

// For operands that the emulator could reach anywhere, and a device only at the start of a block.
void expect_aligned(const char* role, const Tensor& tensor);

// For APIs that CANN builds from several instructions, with values kept at the top of UB.
inline constexpr uint64_t kReservedUb = 8 * 1024;
void expect_spare_ub(uint64_t bytes = kReservedUb);

// Stops a shape that no UB could hold before anything loops over it. A double cannot wrap.
void require_plausible_size(double elements);

}  // namespace emu::vec
