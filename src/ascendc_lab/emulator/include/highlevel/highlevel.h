// The high-level vector APIs, which are built from basic instructions.
#pragma once

#include "highlevel/elementwise.h"
#include "highlevel/filter.h"
#include "highlevel/normalization.h"
#include "highlevel/quantization.h"
#include "highlevel/reduction.h"
#include "highlevel/reshape.h"
#include "highlevel/softmax.h"
#include "highlevel/sorting.h"
