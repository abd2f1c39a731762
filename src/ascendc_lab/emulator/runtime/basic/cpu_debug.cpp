#include <cstdio>
#include <cstdlib>

#include "core/device.h"
#include "core/launch.h"
#include "emu/finding.h"
#include "tikicpulib.h"

namespace emu {
namespace {

std::optional<KernelMetaType> chosen_type;

}  // namespace

void* allocate_shared(size_t bytes) {
    void* pointer = allocate_device(bytes);
    if (!pointer)
        invalid_argument(say("GmAlloc cannot find {} bytes", bytes), say("allocate less"));
    mark_host_written(pointer, bytes);
    return pointer;
}

void free_shared(void* pointer) {
    if (free_device(pointer)) return;
    invalid_argument(
        say("GmFree is given a pointer that GmAlloc did not return, or one already freed"),
        say("free each allocation once"));
}

void set_kernel_mode(KernelMode mode) {
    constexpr KernelMetaType types[] = {KERNEL_TYPE_MIX_AIC_1_2, KERNEL_TYPE_AIC_ONLY,
                                        KERNEL_TYPE_AIV_ONLY, KERNEL_TYPE_MIX_AIC_1_1};
    chosen_type = types[static_cast<int>(mode)];
}

void run_in_kernel_mode(void (*body)(void*), void* context, int64_t blocks, Site site) {
    // As in CANN, the mode is MIX until SetKernelMode says otherwise.
    override_kernel_type(chosen_type.value_or(KERNEL_TYPE_MIX_AIC_1_2));
    Launch(blocks, {}, nullptr, site).run(body, context);
    override_kernel_type(std::nullopt);
    if (take_launch_status() != 0) std::exit(EXIT_FAILURE);
}

}  // namespace emu
