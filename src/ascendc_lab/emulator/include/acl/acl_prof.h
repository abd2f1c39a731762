// The marks that a program puts around its launches for msProf. They change no result, and the
// emulator's tables leave them out.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string_view>

#include "acl/acl.h"
#include "emu/finding.h"

inline uint64_t aclprofStr2Id(const char* text) { return std::hash<std::string_view>()(text); }

inline aclError aclprofRangePushEx(const void* /*attributes*/) {
    [[maybe_unused]] static const bool has_said =
        std::getenv("ASCENDC_LAB_PROFILE") &&
        std::fprintf(stderr, "%s\n",
                     emu::say("warning: the emulator's tables omit what aclprofRangePushEx reports")
                         .plain());
    return ACL_SUCCESS;
}

inline aclError aclprofRangePop() { return ACL_SUCCESS; }
