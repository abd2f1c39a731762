// Arm's vector intrinsics, without their own bfloat16_t, which would clash with Ascend C's.
#pragma once

#define bfloat16_t neon_bfloat16_t
#include <arm_neon.h>
#undef bfloat16_t
