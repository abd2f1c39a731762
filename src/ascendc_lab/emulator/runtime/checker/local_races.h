// Finds races between the pipes of one core in its local memories.
#pragma once

#include "core/instruction.h"

namespace emu {

void check_local_races(const Instruction& instruction);

}  // namespace emu
