// The host's half.
#pragma once

#include "opdev/short_float.h"

namespace op {
using fp16_t = emu::HostShortFloat<half>;
}
