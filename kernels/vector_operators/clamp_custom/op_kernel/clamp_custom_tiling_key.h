#ifndef CLAMP_CUSTOM_TILING_KEY_H
#define CLAMP_CUSTOM_TILING_KEY_H

#include "ascendc/host_api/tiling/template_argument.h"

// The kernel's template parameters, and the values that each may take.
ASCENDC_TPL_ARGS_DECL(ClampCustom, ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_INT32, C_DT_BF16));

// The combinations that are built.
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT, C_DT_INT32, C_DT_BF16)));

#endif
