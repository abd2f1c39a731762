#include "checker/pipe_race.h"

#include <set>
#include <string>
#include <utility>

#include "checker/bounds.h"
#include "checker/buffer.h"
#include "core/allocation.h"
#include "core/pointer_sites.h"
#include "core/report.h"
#include "core/settings.h"
#include "core/sync.h"

namespace emu {
namespace {

struct Conflicts : State {
    std::set<std::pair<OriginId, OriginId>> reported;
};

bool compiler_orders(Pipe earlier, Pipe later) {
    if (core().type != CoreType::Vector) return false;
    return earlier == Pipe::S || later == Pipe::S || (earlier == Pipe::V && later == Pipe::V);
}

Text flag_fix(Pipe from, Pipe to) {
    const std::string event = std::string(name_of(from)) + "_" + name_of(to);
    return say(
        "put SetFlag<HardEvent::{}> after the first and WaitFlag<HardEvent::{}> before the "
        "second, with one event id",
        event, event);
}

// For two pipes that the buffer's queue does not join.
Text other_queue_fix(const Buffer& buffer, Pipe from, Pipe later) {
    const auto joins = [&](Pipe one, Pipe other) {
        return (from == one && later == other) || (from == other && later == one);
    };
    const bool is_bound = buffer.producer == Pipe::MTE2 && buffer.consumer == Pipe::MTE3;
    const Text lack = say("a {} queue does not order {} before {}",
                          is_bound ? "TQueBind<VECIN, VECOUT>" : name_of(buffer.position),
                          name_of(from), name_of(later));
    if (memory_of(buffer.position) != Memory::UB) return say("{}: {}", lack, flag_fix(from, later));
    if (joins(Pipe::MTE2, Pipe::V))
        return say("{}: use VECIN for the tensor that is copied in", lack);
    if (joins(Pipe::V, Pipe::MTE3))
        return say("{}: use VECOUT for the tensor that is copied out", lack);
    return say(
        "{}: copy in to a VECIN tensor and out from a VECOUT tensor, or use TQueBind<VECIN, "
        "VECOUT> to copy straight through",
        lack);
}

void advise(Finding& finding, const Buffer* buffer, Pipe from, Pipe later) {
    if (from == later) {
        finding.fix(say("put PipeBarrier<PIPE_{}>() between the two", name_of(later)));
    } else if (!buffer || buffer->kind != Buffer::Kind::Queued || from == Pipe::S ||
               later == Pipe::S) {
        finding.fix(flag_fix(from, later));
    } else if (from == buffer->consumer && later == buffer->producer) {
        finding.fix(say("call FreeTensor after the first and AllocTensor before the second"));
    } else if (from != buffer->producer || later != buffer->consumer) {
        finding.fix(other_queue_fix(*buffer, from, later));
    } else if (buffer->dequeued.line) {
        finding.label(buffer->enqueued, say("this orders only what comes before it"))
            .fix(say("move EnQue after the first, and DeQue between it and the second"));
    } else if (buffer->enqueued.line) {
        finding.label(buffer->enqueued, say("the tensor is still in its queue"))
            .fix(say("call DeQue before the second"));
    } else {
        finding.fix(say("call EnQue after the first and DeQue before the second"));
    }
}

}  // namespace

bool is_new_conflict(OriginId earlier, OriginId later) {
    auto& reported = launch_state<Conflicts>().reported;
    if (earlier != later && reported.count({later, earlier})) return false;
    reported.insert({earlier, later});
    return true;
}

void settle_pipe_race(const Instruction& later, const Access& access, const EarlierAccess& earlier,
                      uint64_t overlap) {
    // The compiler follows tensors, and loses sight of their memory behind a raw pointer.
    const bool by_pointer =
        is_pointer_access(current_origin()) || is_pointer_access(origin_of(earlier.origin));
    const bool could_be_automatic = !by_pointer && compiler_orders(earlier.pipe, later.pipe);
    const bool is_automatic = could_be_automatic && settings().auto_sync;
    if (!is_automatic && !settings().check) return;
    // Ordering the two even after a finding keeps one mistake from echoing through later tiles.
    earlier.pipe == later.pipe ? barrier(later.pipe) : await(later.pipe, signal(earlier.pipe));
    if (is_automatic || has_finding("use-after-free")) return;
    if (!is_new_conflict(earlier.origin, intern(current_origin()))) return;

    const Origin& first = origin_of(earlier.origin);
    const Text api = name_of(current_origin());
    const Tensor& tensor = access.tensor;
    const Buffer* buffer = buffer_of(tensor);
    const Text place = tensor.memory == Memory::GM
                           ? describe(*allocation_of(tensor), overlap, overlap + 1, tensor.dtype)
                       : buffer ? say("a {} buffer", name_of(buffer->position))
                                : Text(name_of(tensor.memory));
    const Text message =
        access.use == Use::Write || !earlier.wrote
            ? say("{} may overwrite {} before {} has finished with it", api, place, name_of(first))
            : say("{} may read {} before {} has written it", api, place, name_of(first));
    const auto role = [](bool writes, const Text& order, Pipe pipe) {
        return writes ? say("{}: written on pipe {}", order, name_of(pipe))
                      : say("{}: read on pipe {}", order, name_of(pipe));
    };
    Finding finding("missing-sync", message);
    if (could_be_automatic)
        finding.note(say("with auto-sync on, the compiler would order these two"));
    if (by_pointer)
        finding.note(
            say("the compiler adds flags for GetValue and SetValue, but not for a raw pointer"));
    finding.label(first, role(earlier.wrote, say("first"), earlier.pipe))
        .here(role(is_write(access.use), say("second"), later.pipe))
        .note(earlier.pipe == later.pipe
                  ? say("instructions on one pipe overlap, so their order in the source is not "
                        "enough")
                  : say("pipes run at the same time, so the order in the source is not enough"));
    advise(finding, buffer, earlier.pipe, later.pipe);
    finding.error_unless_by_pointer();
}

}  // namespace emu
