// One of the names under which CANN offers OpDef.
#pragma once

#include "register/op_def_registry.h"
