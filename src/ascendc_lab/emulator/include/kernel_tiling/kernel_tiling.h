// The tiling structures of the high-level APIs, as a kernel names them.
#pragma once

#include "highlevel/tilings.h"
#include "kernel_tiling/from_bytes.h"
#include "tiling/cube_tiling.h"

using AscendC::tiling::TCubeTiling;
