// The host's bfloat16.
#pragma once

#include "opdev/short_float.h"

namespace op {
using bfloat16 = emu::HostShortFloat<bfloat16_t>;
}
