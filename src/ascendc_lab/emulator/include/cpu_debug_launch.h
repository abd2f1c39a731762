// CANN needs this header to compile `<<<>>>` for the CPU; here every launch is.
#pragma once

#include "tikicpulib.h"
