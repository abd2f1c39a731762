// Follows uninitialised bytes through instructions, by running those that read any in both worlds.
#pragma once

#include <functional>

#include "core/instruction.h"
#include "core/storage.h"
#include "emu/finding.h"

namespace emu {

void execute_following_garbage(const Instruction& instruction,
                               const std::function<void(const World&)>& execute);

// Reports garbage among the bytes that steer the scalar unit.
void check_decision(const Access& access);

// Explains garbage that carries `tag`: `effect` says what it did, at `effect_origin`.
// False when it turns out to be harmless.
bool report_garbage(Tag tag, const Text& effect, const Origin& effect_origin, bool is_error);

// Where the core's atomic mode was switched on; line 0 when it is off.
const Origin& atomic_mode_origin();

}  // namespace emu
