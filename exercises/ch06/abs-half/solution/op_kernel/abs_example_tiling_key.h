#ifndef ABS_EXAMPLE_TILING_KEY_H
#define ABS_EXAMPLE_TILING_KEY_H

#include "ascendc/host_api/tiling/template_argument.h"

#define ABS_MODE_FLOAT 0
// gap
// starter:
// starter: ASCENDC_TPL_ARGS_DECL(AbsExample,
// starter:     ASCENDC_TPL_UINT_DECL(schMode, 1, ASCENDC_TPL_UI_LIST, ABS_MODE_FLOAT));
// starter:
// starter: ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(
// starter:     ASCENDC_TPL_UINT_SEL(schMode, ASCENDC_TPL_UI_LIST, ABS_MODE_FLOAT)));
#define ABS_MODE_HALF 1

ASCENDC_TPL_ARGS_DECL(AbsExample,
                      ASCENDC_TPL_UINT_DECL(schMode, 1, ASCENDC_TPL_UI_LIST, ABS_MODE_FLOAT, ABS_MODE_HALF));

ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_UINT_SEL(schMode, ASCENDC_TPL_UI_LIST, ABS_MODE_FLOAT,
                                                          ABS_MODE_HALF)));
// end gap

#endif
