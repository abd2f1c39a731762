// The keywords and predefined macros that bisheng adds to C++.
#pragma once

#include <cstdint>

#ifdef EMU_PARSER
#include "emu/qualifiers_for_parser.h"
#else

// The core type reaches the runtime through EMU_KERNEL. Keeping `__global__` in the preprocessor's
// output shows where to put that.
#ifdef EMU_KEEP_QUALIFIERS
#define __global__ __global__
#else
#define __global__ __attribute__((noinline, used))
#endif
#define __aicore__
#define __host__
#define __vector__
#define __cube__
#define __mix__(cube_cores, vector_cores)
#define __schedmode__(mode)
#define __kfc_workspace__
#define KERNEL_TASK_TYPE_DEFAULT(type) static_cast<void>(type)
// An operator build picks the kernel type for each tiling key before it compiles.
#define KERNEL_TASK_TYPE(key, type) static_cast<void>(type)
#ifdef __ELF__
#define __BLOCK_LOCAL__ thread_local  // see runtime/core/block_locals.h
#else
#include "emu/refused_header.h"
#define EMU_WARN(message) EMU_PRAGMA(GCC warning message)
#define __BLOCK_LOCAL__ \
    EMU_WARN("[unsupported] On macOS the cores share a __BLOCK_LOCAL__ variable.")
#endif

#endif

// At run time, one address space serves for all.
#ifndef EMU_ADDRESS_SPACES
/// Marks a pointer into global memory. A cast must keep it.
#define __gm__
#define __ubuf__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __fbuf__
#endif

#ifndef __CCE__
#define __CCE__
#endif

#define __host_aicore__ __host__ __aicore__
// What the front end writes in place of [aicore] and [host, aicore].
#define EMU_DEV __aicore__
#define EMU_BOTH __host_aicore__
#define __forceinline__ inline
// Empty, since the standard library writes __attribute__((__noinline__)).
#define __noinline__
#define __inout_pipe__(...)
#define __in_pipe__(...)
#define __out_pipe__(...)

/// The address of an array in global memory: a pointer to bytes.
#define GM_ADDR __gm__ uint8_t*

#ifndef __NPU_ARCH__
#define __NPU_ARCH__ 2201
#endif
#ifndef __CCE_AICORE__
#define __CCE_AICORE__ 220
#endif

namespace AscendC {
inline constexpr int32_t MIX = 0;
inline constexpr int32_t AIC = 1;
inline constexpr int32_t AIV = 2;
}  // namespace AscendC

#ifdef EMU_CUBE_PASS
#define __DAV_C220_CUBE__
#define __DAV_CUBE__
constexpr int32_t g_coreType = AscendC::AIC;
#else
#define __DAV_C220_VEC__
#define __DAV_VEC__
constexpr int32_t g_coreType = AscendC::AIV;
#endif

/// After `if`, keeps the branch for cube cores only.
#define ASCEND_IS_AIC constexpr(g_coreType == AscendC::AIC)
/// After `if`, keeps the branch for vector cores only.
#define ASCEND_IS_AIV constexpr(g_coreType == AscendC::AIV)
#define ASCEND_IS_NOT_AIC constexpr(g_coreType != AscendC::AIC)
#define ASCEND_IS_NOT_AIV constexpr(g_coreType != AscendC::AIV)

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif
