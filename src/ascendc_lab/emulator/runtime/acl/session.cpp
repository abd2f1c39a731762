// Start-up, errors and conversions.
#include "acl/session.h"

#include <unistd.h>

#include <utility>

#include "checker/host_access.h"
#include "core/chip.h"
#include "core/device_log.h"
#include "core/launch.h"
#include "emu/half.h"
#include "usage/usage.h"

namespace emu::acl {

Session& session() {
    // Never destroyed: programs call ACL from their own static destructors.
    static Session* const state = new Session;
    return *state;
}

aclError fail(aclError code, const Text& message) {
    session().last_error = code;
    session().last_message = message.plain();
    log_device_error(say("{} Error code {}.", message, code).plain());
    return code;
}

aclError need_context(const char* api) {
    if (session().current_context) return ACL_SUCCESS;
    return fail(ACL_ERROR_RT_CONTEXT_NULL,
                say("{}: there is no context. Call aclrtSetDevice first.", api));
}

aclError need_stream(const char* api, aclrtStream stream) {
    EMU_ACL_TRY(need_context(api));
    if (!stream) return ACL_SUCCESS;
    const Stream* found = session().streams.find(stream);
    if (found && found->context == session().current_context) return ACL_SUCCESS;
    return fail(ACL_ERROR_RT_STREAM_CONTEXT,
                found ? say("{}: the stream belongs to another context.", api)
                      : say("{}: the stream was destroyed or never created.", api));
}

aclError need_pointer(const char* api, const char* name, const void* pointer) {
    if (pointer) return ACL_SUCCESS;
    return fail(ACL_ERROR_INVALID_PARAM, say("{}: {} is null.", api, name));
}

aclError synchronise(const char* api) {
    note_synchronisation();
    const aclError status = take_launch_status();
    return status ? fail(status, say("{}: a kernel failed.", api)) : ACL_SUCCESS;
}

namespace {

// Without a context, as under ICPU_RUN_KF or PyTorch, a launch takes the default stream.
const bool registered = (check_launch_stream = [](void* stream) {
    host_usage().busy_streams.insert(stream);
    return stream ? need_stream("<<<>>>", stream) : ACL_SUCCESS;
});

}  // namespace
}  // namespace emu::acl

using namespace emu::acl;
using emu::say;

aclError aclInit(const char* configPath) {
    if (session().initialised) {
        return fail(ACL_ERROR_REPEAT_INITIALIZE, say("aclInit: ACL is already initialised."));
    }
    if (configPath && *configPath && access(configPath, R_OK) != 0) {
        return fail(ACL_ERROR_INVALID_FILE, say("aclInit: cannot read {}", configPath));
    }
    session().initialised = true;
    session().finalised = false;
    return ACL_SUCCESS;
}

aclError aclFinalize() {
    if (std::exchange(session().finalised, true)) {
        return fail(ACL_ERROR_REPEAT_FINALIZE, say("aclFinalize: ACL is already finalised."));
    }
    session().initialised = false;
    return ACL_SUCCESS;
}

aclError aclrtPeekAtLastError(aclrtLastErrLevel) { return session().last_error; }

aclError aclrtGetLastError(aclrtLastErrLevel) {
    return std::exchange(session().last_error, ACL_SUCCESS);
}

const char* aclGetRecentErrMsg() {
    static std::string handed_out;
    handed_out = std::exchange(session().last_message, "");
    return handed_out.empty() ? nullptr : handed_out.c_str();
}

const char* aclrtGetSocName() { return emu::soc_name(); }

float aclFloat16ToFloat(aclFloat16 value) { return half::from_bits(value); }

aclFloat16 aclFloatToFloat16(float value) { return half(value).bits; }

size_t aclDataTypeSize(aclDataType dataType) {
    switch (dataType) {
        case ACL_INT8:
        case ACL_UINT8:
        case ACL_BOOL:
            return 1;
        case ACL_FLOAT16:
        case ACL_BF16:
        case ACL_INT16:
        case ACL_UINT16:
            return 2;
        case ACL_FLOAT:
        case ACL_INT32:
        case ACL_UINT32:
            return 4;
        case ACL_INT64:
        case ACL_UINT64:
        case ACL_DOUBLE:
        case ACL_COMPLEX64:
            return 8;
        case ACL_COMPLEX128:
            return 16;
        default:
            return 0;
    }
}
