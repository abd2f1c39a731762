// Plugins that map another framework's operators onto this one.
#pragma once

#include "register/op_def_registry.h"

#define REGISTER_CUSTOM_OP(name)                                                               \
    static_assert(false,                                                                       \
                  "[unsupported] REGISTER_CUSTOM_OP needs CANN's graph engine. Keep it under " \
                  "framework/, which the emulator does not build.");
