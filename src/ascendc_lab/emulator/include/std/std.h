// AscendC::Std, the small standard library of device code.
#pragma once

#include "std/algorithm.h"
#include "std/tuple.h"
#include "std/type_traits.h"
