// The API reference's rules that several of the Cube's instructions share.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "core/instruction.h"
#include "emu/finding.h"

namespace emu {

// Ends the launch unless the operand lies in one of these memories.
void require_memory(const char* role, const Tensor& operand, std::initializer_list<Memory> allowed);

// Reports rows that a stride packs closer than their length, so that they overwrite one another.
void report_overlapping_rows(const char* field, uint64_t stride, uint64_t least);

// Warns if the planes of an output, which `field` sets apart, overwrite one another.
void check_planes_apart(const char* field, const Pattern& written);

// For a rule whose breach the emulator can compute through, though a device need not.
void warn_of_rule(const char* kind, const Text& breach, const Text& fix);

// Warns of a value that fits its field but lies above the documented range.
void check_at_most(const char* field, uint64_t value, uint64_t most);

}  // namespace emu
