// One of the names under which CANN offers device debugging.
#pragma once

#include "kernel_operator.h"
