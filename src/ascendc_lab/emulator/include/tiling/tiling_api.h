// Everything that a host uses to work out a tiling.
#pragma once

// Host code relies on CANN's header to bring this in.
#include <iostream>

#include "highlevel/host.h"
#include "lib/matmul/bmm_tiling.h"
#include "lib/matmul/matmul_tiling.h"
#include "tiling/platform/platform_ascendc.h"
