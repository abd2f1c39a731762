// CANN's entry points for running a kernel on the CPU.
#pragma once

#include <cstddef>

#include "kernel_operator.h"

enum class KernelMode : uint8_t { MIX_MODE, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace emu {

void* allocate_shared(size_t bytes);
void free_shared(void* pointer);
void set_kernel_mode(KernelMode mode);
// Launches on the cores that the kernel mode names, and ends the program if the kernel faults.
void run_in_kernel_mode(void (*body)(void*), void* context, int64_t blocks, Site site);

template <typename Body>
void run_in_kernel_mode(Body body, int64_t blocks, Site site = {}) {
    run_in_kernel_mode([](void* erased) { (*static_cast<Body*>(erased))(); }, &body, blocks, site);
}

}  // namespace emu

namespace AscendC {

// Global memory that the host may read and write directly.
inline void* GmAlloc(size_t bytes, emu::Site site = {}) {
    emu::Call call("GmAlloc", site);
    return emu::allocate_shared(bytes);
}

inline void GmFree(void* pointer, emu::Site site = {}) {
    emu::Call call("GmFree", site);
    emu::free_shared(pointer);
}

inline void SetKernelMode(KernelMode mode) { emu::set_kernel_mode(mode); }

}  // namespace AscendC

#define ICPU_SET_TILING_KEY(key) (g_tilingKey = (key))

#define ICPU_RUN_KF(kernel, blocks, ...)                                 \
    [&](auto... emu_args) {                                              \
        ::emu::run_in_kernel_mode([&] { kernel(emu_args...); }, blocks); \
    }(__VA_ARGS__)
