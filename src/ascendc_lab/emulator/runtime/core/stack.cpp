#include "core/stack.h"

#ifdef __ELF__
#include <link.h>
#include <unwind.h>

#include "core/json.h"

namespace emu {
namespace {

constexpr int kMostFrames = 40;

struct Walk {
    JsonList frames;
    int count = 0;
    uintptr_t address = 0;
};

int add_if_inside(dl_phdr_info* file, size_t, void* erased) {
    Walk& walk = *static_cast<Walk*>(erased);
    const uintptr_t address = walk.address - file->dlpi_addr;
    for (int index = 0; index < file->dlpi_phnum; ++index) {
        const auto& segment = file->dlpi_phdr[index];
        if (segment.p_type != PT_LOAD || address - segment.p_vaddr >= segment.p_memsz) continue;
        walk.frames.add(
            JsonList().add(json_string(file->dlpi_name)).add(std::to_string(address)).str());
        return 1;
    }
    return 0;
}

_Unwind_Reason_Code add_frame(_Unwind_Context* frame, void* erased) {
    Walk& walk = *static_cast<Walk*>(erased);
    int was_interrupted = 0;
    walk.address = _Unwind_GetIPInfo(frame, &was_interrupted);
    // A return address lies just past its call, which may be on another line.
    if (!was_interrupted) --walk.address;
    dl_iterate_phdr(add_if_inside, &walk);
    return ++walk.count < kMostFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

}  // namespace

std::string stack_json() {
    Walk walk;
    _Unwind_Backtrace(add_frame, &walk);
    return walk.frames.str();
}

}  // namespace emu
#else
std::string emu::stack_json() { return "[]"; }  // addr2line reads only ELF
#endif
