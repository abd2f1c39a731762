// Allocation and copies.
#include <algorithm>
#include <cstdlib>

#include "acl/session.h"
#include "checker/host_access.h"
#include "checker/outputs.h"
#include "core/chip.h"
#include "core/device.h"
#include "emu/finding.h"
#include "usage/usage.h"

using namespace emu::acl;
using emu::say;

namespace {

aclError need_size(const char* api, size_t size) {
    if (size) return ACL_SUCCESS;
    return fail(ACL_ERROR_INVALID_PARAM, say("{}: size is 0.", api));
}

aclError need_room(const char* api, const char* name, const void* pointer, size_t count) {
    EMU_ACL_TRY(need_pointer(api, name, pointer));
    const auto room = emu::device_bytes_from(pointer);
    if (!room || count <= *room) return ACL_SUCCESS;
    return fail(ACL_ERROR_RT_DRV_INTERNAL_ERROR,
                say("{}: count is {} bytes, but {} has {} left in its allocation.", api, count,
                    name, *room));
}

aclError need_within(const char* api, size_t count, const char* limit_name, size_t limit) {
    if (count <= limit) return ACL_SUCCESS;
    return fail(ACL_ERROR_RT_PARAM_INVALID,
                say("{}: {} bytes exceed {}, which is {}.", api, count, limit_name, limit));
}

aclError fail_to_allocate(const char* api, size_t size) {
    return fail(ACL_ERROR_RT_MEMORY_ALLOCATION,
                say("{}: there is no room for {} bytes.", api, size));
}

// The driver goes by the addresses, whatever `kind` says. A contradiction hints at swapped
// pointers.
void check_direction(const char* api, const void* dst, const void* src, aclrtMemcpyKind kind) {
    constexpr const char* kNames[] = {"ACL_MEMCPY_HOST_TO_HOST", "ACL_MEMCPY_HOST_TO_DEVICE",
                                      "ACL_MEMCPY_DEVICE_TO_HOST", "ACL_MEMCPY_DEVICE_TO_DEVICE"};
    const int real =
        2 * emu::device_bytes_from(src).has_value() + emu::device_bytes_from(dst).has_value();
    if (kind >= ACL_MEMCPY_DEFAULT || kind == real) return;
    emu::Finding finding("invalid-argument", say("{} is given {}, but its pointers make it {}", api,
                                                 kNames[kind], kNames[real]));
    const bool is_reversed =
        kind + real == ACL_MEMCPY_HOST_TO_DEVICE + ACL_MEMCPY_DEVICE_TO_HOST &&
        (kind == ACL_MEMCPY_HOST_TO_DEVICE || kind == ACL_MEMCPY_DEVICE_TO_HOST);
    finding.at({})
        .traced()
        .note(say("the copy follows the pointers"))
        .fix(is_reversed
                 ? say("the destination comes first: swap the pointers, or else pass {}",
                       kNames[real])
                 : say("check where each pointer was allocated, or else pass {}", kNames[real]))
        .warning();
}

aclError copy(const char* api, void* dst, size_t dst_room, const void* src, size_t count,
              aclrtMemcpyKind kind) {
    if (count == 0) return ACL_SUCCESS;
    if (kind != ACL_MEMCPY_HOST_TO_HOST) EMU_ACL_TRY(need_context(api));
    EMU_ACL_TRY(need_within(api, count, "destMax", dst_room));
    EMU_ACL_TRY(need_room(api, "dst", dst, count));
    EMU_ACL_TRY(need_room(api, "src", src, count));
    check_direction(api, dst, src, kind);
    emu::copy_memory(dst, src, count);
    if (emu::device_bytes_from(dst)) {
        emu::host_usage().bytes_to_device += count;
    } else if (emu::device_bytes_from(src)) {
        emu::check_copy_to_host(src, count);
        emu::host_usage().bytes_from_device += count;
    }
    return ACL_SUCCESS;
}

aclError fill(const char* api, void* dst, size_t dst_room, int32_t value, size_t count) {
    if (count == 0) return ACL_SUCCESS;
    EMU_ACL_TRY(need_context(api));
    EMU_ACL_TRY(need_within(api, count, "maxCount", dst_room));
    EMU_ACL_TRY(need_room(api, "devPtr", dst, count));
    emu::fill_memory(dst, static_cast<uint8_t>(value), count);
    return ACL_SUCCESS;
}

bool count_free(bool succeeded) {
    ++(succeeded ? emu::host_usage().frees : emu::host_usage().failed_frees);
    return succeeded;
}

}  // namespace

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy) {
    EMU_ACL_TRY(need_pointer(__func__, "devPtr", devPtr));
    EMU_ACL_TRY(need_size(__func__, size));
    EMU_ACL_TRY(need_context(__func__));
    *devPtr = emu::allocate_device(size);
    if (!*devPtr) return fail_to_allocate(__func__, size);
    emu::fence_off(*devPtr);
    ++emu::host_usage().allocations;
    return ACL_SUCCESS;
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
    return aclrtMalloc(devPtr, std::max(size, (size + 31) / 32 * 32), policy);
}

aclError aclrtFree(void* devPtr) {
    EMU_ACL_TRY(need_pointer(__func__, "devPtr", devPtr));
    emu::check_not_in_use(__func__, devPtr, true);
    if (count_free(emu::free_device(devPtr))) return ACL_SUCCESS;
    return fail(ACL_ERROR_RT_DRV_INTERNAL_ERROR,
                say("aclrtFree: the pointer was already freed, or did not come from aclrtMalloc."));
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
    EMU_ACL_TRY(need_pointer(__func__, "hostPtr", hostPtr));
    EMU_ACL_TRY(need_size(__func__, size));
    if (posix_memalign(hostPtr, 64, size) != 0) return fail_to_allocate(__func__, size);
    session().host_memory.insert(*hostPtr);
    ++emu::host_usage().allocations;
    return ACL_SUCCESS;
}

aclError aclrtFreeHost(void* hostPtr) {
    EMU_ACL_TRY(need_pointer(__func__, "hostPtr", hostPtr));
    if (!count_free(session().host_memory.erase(hostPtr))) {
        return fail(ACL_ERROR_RT_DRV_INTERNAL_ERROR,
                    say("aclrtFreeHost: the pointer was already freed, or did not come from "
                        "aclrtMallocHost."));
    }
    std::free(hostPtr);
    return ACL_SUCCESS;
}

aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t* free, size_t* total) {
    EMU_ACL_TRY(need_pointer(__func__, "free", free));
    EMU_ACL_TRY(need_pointer(__func__, "total", total));
    EMU_ACL_TRY(need_context(__func__));
    *total = attr == ACL_HBM_MEM ? static_cast<size_t>(emu::chip_fact("hbm_gib")) << 30 : 0;
    *free = *total ? *total - emu::device_bytes_in_use() : 0;
    return ACL_SUCCESS;
}

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count,
                     aclrtMemcpyKind kind) {
    emu::check_not_in_use(__func__, src, false);
    emu::check_not_in_use(__func__, dst, true);
    return copy(__func__, dst, destMax, src, count, kind);
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count,
                          aclrtMemcpyKind kind, aclrtStream stream) {
    EMU_ACL_TRY(need_stream(__func__, stream));
    emu::host_usage().busy_streams.insert(stream);
    return copy(__func__, dst, destMax, src, count, kind);
}

aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                       size_t height, aclrtMemcpyKind kind) {
    if (kind == ACL_MEMCPY_HOST_TO_HOST)
        return fail(ACL_ERROR_INVALID_PARAM,
                    say("aclrtMemcpy2d: it does not copy from host to host."));
    if (width > std::min(dpitch, spitch)) {
        return fail(
            ACL_ERROR_INVALID_PARAM,
            say("aclrtMemcpy2d: width is {} bytes, which exceeds dpitch or spitch.", width));
    }
    for (size_t row = 0; row < height; ++row) {
        EMU_ACL_TRY(aclrtMemcpy(static_cast<char*>(dst) + row * dpitch, width,
                                static_cast<const char*>(src) + row * spitch, width, kind));
    }
    return ACL_SUCCESS;
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
    emu::check_not_in_use(__func__, devPtr, true);
    return fill(__func__, devPtr, maxCount, value, count);
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count,
                          aclrtStream stream) {
    EMU_ACL_TRY(need_stream(__func__, stream));
    return fill(__func__, devPtr, maxCount, value, count);
}
