// The catalogue, for messages that reach the learner without passing through Python.
#pragma once

#include <string_view>

namespace emu {

// `pattern` in the language that ASCENDC_LAB_LANG names.
std::string_view translated(std::string_view pattern);

}  // namespace emu
