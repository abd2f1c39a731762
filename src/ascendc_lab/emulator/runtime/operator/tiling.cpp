// Carries tiling data from the host's struct to the kernel's.
#include <cstring>

#include "core/core.h"
#include "core/device.h"
#include "core/instruction.h"
#include "emu/finding.h"
#include "operator/operator.h"
#include "register/tilingdata_base.h"

uint64_t g_tilingKey = 0;

namespace emu {

void save_tiling(const char* name, const void* tiling, size_t bytes, void* buffer, size_t capacity,
                 Site site) {
    Call call("SaveToBuffer", site);
    if (buffer && bytes <= capacity) {
        memcpy(buffer, tiling, bytes);
        return;
    }
    Finding("tiling-capacity", say("{} takes {} bytes, but the capacity for tiling data is {}",
                                   name, bytes, buffer ? capacity : 0))
        .fix(say("shorten its arrays, or pass large tables as an input"))
        .error();
}

void load_tiling(const void* tiling, const char* type, void* value, size_t bytes) {
    const uint64_t room = device_bytes_from(tiling).value_or(0);
    if (bytes > room) {
        Finding("tiling-mismatch",
                say("{} reads {} bytes of tiling data, but the host wrote {}", type, bytes, room))
            .note(say("the kernel's parameters are the inputs, the outputs, workspace and tiling, "
                      "in that order"))
            .fix(say("use one struct on both sides, and call SetDataSize after SaveToBuffer"))
            .fault();
    }
    const Tensor source = global_tensor(tiling, DType::UInt8, room);
    Instruction load(Pipe::S, "load_tiling");
    load.reads("tiling", source, {bytes}, 1);
    load.work.repeats = (bytes + 7) / 8;
    load.issue();
    // Also in timing-only mode, since the values steer the kernel.
    if (value) memcpy(value, tiling, bytes);
}

}  // namespace emu
