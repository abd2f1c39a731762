#include "basic/atomics.h"

#include <cstring>

#include "basic/copy.h"
#include "checker/garbage.h"
#include "core/core.h"

namespace emu {
namespace {

struct AtomicMode : State {
    void at_kernel_end() override {
        if (operation == AtomicOperation::None) return;
        Finding("state-left-on", say("atomic mode is still on when the kernel ends"))
            .at(origin)
            .note(say("the next kernel on this core inherits it, unless it calls InitSocState"))
            .fix(say("call SetAtomicNone() after the last atomic store"))
            .warning();
    }

    AtomicOperation operation = AtomicOperation::None;
    DType dtype = DType::Float;
    Origin origin;
};

template <typename T, typename Wide>
void combine(AtomicOperation operation, uint8_t* dst, const uint8_t* src, uint64_t bytes) {
    for (uint64_t at = 0; at + sizeof(T) <= bytes; at += sizeof(T)) {
        T stored, arriving;
        std::memcpy(static_cast<void*>(&stored), dst + at, sizeof(T));
        std::memcpy(static_cast<void*>(&arriving), src + at, sizeof(T));
        const auto old = static_cast<Wide>(stored), fresh = static_cast<Wide>(arriving);
        if (operation == AtomicOperation::Add) {
            stored = static_cast<T>(old + fresh);
        } else if (fresh != fresh ||
                   (operation == AtomicOperation::Max ? fresh > old : fresh < old)) {
            stored = arriving;
        }
        std::memcpy(dst + at, &stored, sizeof(T));
    }
}

}  // namespace

void set_atomic_operation(AtomicOperation operation) {
    auto& mode = core().state<AtomicMode>();
    mode.operation = operation;
    mode.origin = operation == AtomicOperation::None ? Origin{} : current_origin();
}

void set_atomic_type(DType dtype) { core().state<AtomicMode>().dtype = dtype; }

const Origin& atomic_mode_origin() { return core().state<AtomicMode>().origin; }

Use store_use() {
    return core().state<AtomicMode>().operation == AtomicOperation::None ? Use::Write : Use::Atomic;
}

void store_to_gm(uint8_t* dst, const uint8_t* src, uint64_t bytes) {
    const auto& mode = core().state<AtomicMode>();
    if (mode.operation == AtomicOperation::None) {
        std::memcpy(dst, src, bytes);
        return;
    }
    switch (mode.dtype) {
        case DType::Int8:
            return combine<int8_t, int64_t>(mode.operation, dst, src, bytes);
        case DType::Int16:
            return combine<int16_t, int64_t>(mode.operation, dst, src, bytes);
        case DType::Int32:
            return combine<int32_t, int64_t>(mode.operation, dst, src, bytes);
        case DType::Half:
            return combine<half, float>(mode.operation, dst, src, bytes);
        case DType::BFloat16:
            return combine<bfloat16_t, float>(mode.operation, dst, src, bytes);
        default:
            return combine<float, float>(mode.operation, dst, src, bytes);
    }
}

}  // namespace emu
