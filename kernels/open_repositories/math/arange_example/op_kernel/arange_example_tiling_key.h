#ifndef ARANGE_EXAMPLE_TILING_KEY_H
#define ARANGE_EXAMPLE_TILING_KEY_H

#include "ascendc/host_api/tiling/template_argument.h"

// The kernel's template parameters, and then the combinations of them that are built.
ASCENDC_TPL_ARGS_DECL(ArangeExample, ASCENDC_TPL_UINT_DECL(schMode, 1, ASCENDC_TPL_UI_LIST, 0));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_UINT_SEL(schMode, ASCENDC_TPL_UI_LIST, 0)));

#endif
