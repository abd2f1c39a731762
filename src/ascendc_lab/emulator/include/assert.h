// The C library's header defines assert anew each time it is included. After kernel_operator.h,
// this puts back the one that ends a launch and not the whole program.
#pragma GCC system_header
#include_next <assert.h>

#if defined(ascendc_assert) && !defined(NDEBUG)
#undef assert
#define assert ascendc_assert
#elif defined(ascendc_assert)
#undef assert
#define assert(...) static_cast<void>(0)
#endif
