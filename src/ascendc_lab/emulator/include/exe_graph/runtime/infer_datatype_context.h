// One of the names under which CANN offers the contexts.
#pragma once

#include "exe_graph/runtime/contexts.h"
