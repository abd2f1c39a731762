// Streams and events.
#include "acl/session.h"
#include "checker/host_access.h"
#include "checker/launch_rules.h"
#include "usage/usage.h"

using namespace emu::acl;
using emu::say;

namespace {

aclError need_event(const char* api, aclrtEvent event) {
    EMU_ACL_TRY(need_pointer(api, "event", event));
    if (session().events.find(event)) return ACL_SUCCESS;
    return fail(ACL_ERROR_RT_PARAM_INVALID,
                say("{}: the event was destroyed or never created.", api));
}

aclError set_recorded(const char* api, aclrtEvent event, aclrtStream stream, bool recorded) {
    EMU_ACL_TRY(need_event(api, event));
    EMU_ACL_TRY(need_stream(api, stream));
    *session().events.find(event) = {recorded, stream};
    return ACL_SUCCESS;
}

// Whoever waits for an event waits for the stream that recorded it. True if that one was busy.
bool take_over_work(aclrtEvent handle) {
    const Event& event = *session().events.find(handle);
    return event.recorded && emu::host_usage().busy_streams.erase(event.stream);
}

}  // namespace

aclError aclrtCreateStream(aclrtStream* stream) {
    EMU_ACL_TRY(need_pointer(__func__, "stream", stream));
    EMU_ACL_TRY(need_context(__func__));
    *stream = session().streams.add({session().current_context});
    return ACL_SUCCESS;
}

aclError aclrtDestroyStream(aclrtStream stream) {
    EMU_ACL_TRY(need_pointer(__func__, "stream", stream));
    EMU_ACL_TRY(need_stream(__func__, stream));
    emu::note_synchronisation();
    session().streams.remove(stream);
    return ACL_SUCCESS;
}

aclError aclrtDestroyStreamForce(aclrtStream stream) { return aclrtDestroyStream(stream); }

aclError aclrtSynchronizeStream(aclrtStream stream) {
    EMU_ACL_TRY(need_stream(__func__, stream));
    emu::host_usage().busy_streams.erase(stream);
    return synchronise(__func__);
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout) {
    if (timeout < -1) {
        return fail(ACL_ERROR_RT_PARAM_INVALID,
                    say("aclrtSynchronizeStreamWithTimeout: timeout must be -1 or more."));
    }
    const aclError status = aclrtSynchronizeStream(stream);
    const bool hung =
        status == ACL_ERROR_RT_AICORE_TIMEOUT || status == ACL_ERROR_RT_VECTOR_CORE_TIMEOUT;
    if (!hung || timeout == -1) return status;
    return fail(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT,
                say("aclrtSynchronizeStreamWithTimeout: a kernel never finishes."));
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
    EMU_ACL_TRY(need_event(__func__, event));
    EMU_ACL_TRY(need_stream(__func__, stream));
    emu::note_streams_ordered();
    if (take_over_work(event)) emu::host_usage().busy_streams.insert(stream);
    return ACL_SUCCESS;
}

aclError aclrtCreateEvent(aclrtEvent* event) {
    EMU_ACL_TRY(need_pointer(__func__, "event", event));
    EMU_ACL_TRY(need_context(__func__));
    *event = session().events.add({});
    return ACL_SUCCESS;
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag) {
    if (flag & ~(ACL_EVENT_SYNC | ACL_EVENT_CAPTURE_STREAM_PROGRESS | ACL_EVENT_TIME_LINE)) {
        return fail(ACL_ERROR_FEATURE_UNSUPPORTED,
                    say("aclrtCreateEventWithFlag: the emulator lacks flag {}", flag));
    }
    return aclrtCreateEvent(event);
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag) {
    return aclrtCreateEventWithFlag(event, flag);
}

aclError aclrtDestroyEvent(aclrtEvent event) {
    EMU_ACL_TRY(need_event(__func__, event));
    session().events.remove(event);
    return ACL_SUCCESS;
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
    return set_recorded(__func__, event, stream, true);
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
    return set_recorded(__func__, event, stream, false);
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
    EMU_ACL_TRY(need_event(__func__, event));
    EMU_ACL_TRY(need_pointer(__func__, "status", status));
    take_over_work(event);
    emu::note_synchronisation();
    *status = session().events.find(event)->recorded ? ACL_EVENT_RECORDED_STATUS_COMPLETE
                                                     : ACL_EVENT_RECORDED_STATUS_NOT_READY;
    return ACL_SUCCESS;
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
    EMU_ACL_TRY(need_event(__func__, event));
    take_over_work(event);
    return synchronise(__func__);
}
