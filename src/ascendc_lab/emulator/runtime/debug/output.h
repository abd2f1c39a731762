// The buffer that a core prints into.
#pragma once

#include <cstdint>
#include <string>

namespace emu {

// A device drops any one printf or dump that is larger.
inline constexpr uint64_t kLargestPrint = 30 << 10;

// Costs the core the time of one printf.
void issue_printf();

// False, after a warning, when a device would drop `bytes`.
bool fits_one_print(uint64_t bytes);

void write_output(const std::string& text);

}  // namespace emu
