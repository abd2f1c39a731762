#ifndef ADD_EXAMPLE_TILING_KEY_H
#define ADD_EXAMPLE_TILING_KEY_H

#include "ascendc/host_api/tiling/template_argument.h"

#define ADD_MODE_FLOAT 0
#define ADD_MODE_INT32 1

ASCENDC_TPL_ARGS_DECL(AddExample,
                      ASCENDC_TPL_UINT_DECL(schMode, 1, ASCENDC_TPL_UI_LIST, ADD_MODE_FLOAT, ADD_MODE_INT32));

ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_UINT_SEL(schMode, ASCENDC_TPL_UI_LIST, ADD_MODE_FLOAT,
                                                          ADD_MODE_INT32)));

#endif
