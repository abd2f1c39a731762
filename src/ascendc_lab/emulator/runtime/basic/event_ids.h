// What queues need of a core's event ids.
#pragma once

#include <cstdint>
#include <optional>

#include "basic/events.h"

namespace emu {

inline constexpr int kEventIds = 8;

std::optional<int8_t> try_take_event_id(uint8_t event);
void release_all_event_ids();

}  // namespace emu
