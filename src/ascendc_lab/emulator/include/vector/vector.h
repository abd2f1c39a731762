// The vector instructions of the basic API.
#pragma once

#include "vector/arithmetic.h"
#include "vector/cast.h"
#include "vector/compare.h"
#include "vector/interpolation.h"
#include "vector/modes.h"
#include "vector/movement.h"
#include "vector/operators.h"
#include "vector/reduce.h"
#include "vector/scalar.h"
#include "vector/sort.h"
#include "vector/transpose.h"
