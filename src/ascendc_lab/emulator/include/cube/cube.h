// The Cube unit's instructions, and the copies that change a matrix's layout.
#pragma once

#include "cube/fixpipe.h"
#include "cube/layout_copy.h"
#include "cube/load_data.h"
#include "cube/load_image.h"
#include "cube/mmad.h"
#include "cube/refused.h"
#include "cube/ub_to_l1.h"
#include "cube/undocumented.h"
