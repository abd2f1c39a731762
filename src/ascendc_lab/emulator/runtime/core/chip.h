// The facts of chips.toml, for the chip in use.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "emu/tensor.h"

namespace emu {

// Such as "Ascend910B1".
const char* soc_name();

// Looks up a dotted key such as "vector_cores" or "memory.ub_bytes"; a list's items are "key.0",
// "key.1". Too slow for a loop.
std::optional<double> find_chip_fact(std::string_view key, std::string_view soc = soc_name());

// As find_chip_fact, for a key that must exist.
double chip_fact(std::string_view key);

uint64_t capacity_of(Memory local);
uint32_t alignment_of(Memory local);

}  // namespace emu
