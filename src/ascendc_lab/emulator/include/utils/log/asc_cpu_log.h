// Logging from a tiling function.
#pragma once

#include "log/log.h"

#define ASC_CPU_LOG_DEBUG(...) OP_LOGD("ASCENDCKERNEL", __VA_ARGS__)
#define ASC_CPU_LOG_INFO(...) OP_LOGI("ASCENDCKERNEL", __VA_ARGS__)
#define ASC_CPU_LOG_WARNING(...) OP_LOGW("ASCENDCKERNEL", __VA_ARGS__)
#define ASC_CPU_LOG_ERROR(...) OP_LOGE("ASCENDCKERNEL", __VA_ARGS__)
