// Host helpers of the high-level vector APIs: temporary sizes and tilings.
#pragma once

#include "highlevel/host_rows.h"
#include "highlevel/host_sizes.h"

// Programs rely on these coming along, as they do in CANN.
#include "register/tilingdata_base.h"
#include "securec.h"
