// The calls in progress, from which Python finds a line that no API call marks.
#pragma once

#include <string>

namespace emu {

// A JSON list of [file, address in it], innermost first. The program's own file is "".
// In a signal handler the list goes on into the code that was interrupted.
std::string stack_json();

}  // namespace emu
