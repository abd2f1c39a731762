// Chooses a TCubeTiling. Its choices are legal and reasonable, but need not be CANN's.
#pragma once

#include <string>

#include "lib/matmul/matmul_tiling_base.h"

namespace emu {

struct TilingPlan {
    AscendC::tiling::TCubeTiling tiling;
    Mnk parts;            // how many cores share each axis
    std::string refusal;  // why there is no tiling; empty if there is one
};

TilingPlan plan_tiling(const TilingRequest& request);

}  // namespace emu
