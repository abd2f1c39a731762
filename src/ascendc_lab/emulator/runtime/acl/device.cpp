// The device and its contexts.
#include "core/device.h"

#include "acl/session.h"
#include "checker/host_access.h"
#include "core/chip.h"
#include "usage/usage.h"

using namespace emu::acl;
using emu::say;

namespace {

aclError need_device(const char* api, int64_t device_id) {
    if (device_id == 0) return ACL_SUCCESS;
    return fail(ACL_ERROR_RT_INVALID_DEVICEID,
                say("{}: there is no device {}. The emulator has only device 0.", api, device_id));
}

void drop_context(Context* context) {
    if (session().current_context == context) session().current_context = nullptr;
    session().contexts.remove(context);
}

}  // namespace

aclError aclrtSetDevice(int32_t deviceId) {
    EMU_ACL_TRY(need_device(__func__, deviceId));
    if (session().device_users++ == 0) session().default_context = session().contexts.add({});
    session().current_context = session().default_context;
    return ACL_SUCCESS;
}

aclError aclrtResetDevice(int32_t deviceId) {
    EMU_ACL_TRY(need_device(__func__, deviceId));
    if (session().device_users > 0 && --session().device_users == 0) {
        emu::note_synchronisation();
        drop_context(session().default_context);
        session().default_context = nullptr;
    }
    return ACL_SUCCESS;
}

aclError aclrtResetDeviceForce(int32_t deviceId) {
    EMU_ACL_TRY(need_device(__func__, deviceId));
    if (session().device_users > 1) session().device_users = 1;
    return aclrtResetDevice(deviceId);
}

aclError aclrtGetDevice(int32_t* deviceId) {
    EMU_ACL_TRY(need_pointer(__func__, "deviceId", deviceId));
    EMU_ACL_TRY(need_context(__func__));
    *deviceId = 0;
    return ACL_SUCCESS;
}

aclError aclrtGetDeviceCount(uint32_t* count) {
    EMU_ACL_TRY(need_pointer(__func__, "count", count));
    *count = 1;
    return ACL_SUCCESS;
}

aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t* value) {
    EMU_ACL_TRY(need_device(__func__, deviceId));
    EMU_ACL_TRY(need_pointer(__func__, "value", value));
    const char* fact = attr == ACL_DEV_ATTR_VECTOR_CORE_NUM ? "vector_cores" : "cube_cores";
    *value = static_cast<int64_t>(emu::chip_fact(fact));
    return ACL_SUCCESS;
}

aclError aclrtGetRunMode(aclrtRunMode* runMode) {
    EMU_ACL_TRY(need_pointer(__func__, "runMode", runMode));
    *runMode = ACL_HOST;
    return ACL_SUCCESS;
}

aclError aclrtSynchronizeDevice() {
    EMU_ACL_TRY(need_context(__func__));
    emu::host_usage().busy_streams.clear();
    return synchronise(__func__);
}

// Kernels only hand this address to SetSyncBaseAddr.
aclError aclrtGetHardwareSyncAddr(void** addr) {
    EMU_ACL_TRY(need_pointer(__func__, "addr", addr));
    EMU_ACL_TRY(need_context(__func__));
    static void* const area = emu::allocate_device(32);
    *addr = area;
    return ACL_SUCCESS;
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
    EMU_ACL_TRY(need_pointer(__func__, "context", context));
    EMU_ACL_TRY(need_device(__func__, deviceId));
    *context = session().current_context = session().contexts.add({});
    return ACL_SUCCESS;
}

aclError aclrtDestroyContext(aclrtContext context) {
    EMU_ACL_TRY(need_pointer(__func__, "context", context));
    Context* found = session().contexts.find(context);
    if (!found || found == session().default_context) {
        return fail(ACL_ERROR_RT_CONTEXT_NULL,
                    say("aclrtDestroyContext: this is not a live context of aclrtCreateContext."));
    }
    drop_context(found);
    if (!session().current_context) session().current_context = session().default_context;
    return ACL_SUCCESS;
}

aclError aclrtSetCurrentContext(aclrtContext context) {
    EMU_ACL_TRY(need_pointer(__func__, "context", context));
    Context* found = session().contexts.find(context);
    if (!found) {
        return fail(ACL_ERROR_RT_CONTEXT_NULL,
                    say("aclrtSetCurrentContext: the context was destroyed or never created."));
    }
    session().current_context = found;
    return ACL_SUCCESS;
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
    EMU_ACL_TRY(need_pointer(__func__, "context", context));
    EMU_ACL_TRY(need_context(__func__));
    *context = session().current_context;
    return ACL_SUCCESS;
}
