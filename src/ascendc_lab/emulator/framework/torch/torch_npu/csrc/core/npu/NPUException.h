// The macros with which bindings check and log.
#pragma once

#include <c10/util/Exception.h>

#include <cstdio>
#include <string>

#include "acl/acl.h"
#include "emu/finding.h"

#define NPU_CHECK_ERROR(call, ...)                                                         \
    do {                                                                                   \
        const aclError emu_status = (call);                                                \
        TORCH_CHECK(!emu_status, ::emu::say("{} returned {}", #call, emu_status).plain()); \
    } while (false)

enum class ErrCode { SUC, PARAM, TYPE, VALUE, PTR, INTERNAL, MEMORY, NOT_SUPPORT, NOT_FOUND, ACL };
#define PTA_ERROR(code) (" [" #code "]")
#define OPS_ERROR(code) PTA_ERROR(code)

// At CANN's usual log level, only errors are written.
#define ASCEND_LOGE(format, ...) std::fprintf(stderr, "[ERROR] " format "\n", ##__VA_ARGS__)
#define ASCEND_LOGW(...) static_cast<void>(0)
#define ASCEND_LOGI(...) static_cast<void>(0)
#define ASCEND_LOGD(...) static_cast<void>(0)
