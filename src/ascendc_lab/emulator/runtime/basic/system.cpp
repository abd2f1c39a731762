#include "basic/system.h"

#include "basic/buffers.h"
#include "core/allocation.h"
#include "core/device.h"
#include "emu/finding.h"
#include "usage/usage.h"

namespace emu {
namespace {

constexpr uint64_t kSystemWorkspaceBytes = 16 << 20;

struct Workspace : State {
    ~Workspace() override { free_device(own); }

    uint8_t* own = nullptr;
    uint8_t* set_by_kernel = nullptr;
};

struct Cycles : State {
    int64_t count = 0;
};

}  // namespace

int64_t block_index() { return core().index(); }

int64_t block_count() {
    note_call("GetBlockNum");
    return launch_info().blocks;
}

int64_t logical_block_index() { return core().block; }

int64_t sub_block_index() { return core().sub_block; }

int64_t sub_block_count() {
    return core().type == CoreType::Cube ? 1 : launch_info().vector_cores_per_block;
}

int64_t system_cycle() {
    Finding("unsupported",
            say("GetSystemCycle measures no time on the emulator; it only counts its calls"))
        .fix(say("use .profile() for modelled times"))
        .warning();
    return ++core().state<Cycles>().count;
}

Tensor system_workspace() {
    auto& workspace = launch_state<Workspace>();
    if (!workspace.own) {
        workspace.own = static_cast<uint8_t*>(allocate_device(kSystemWorkspaceBytes));
        if (!workspace.own) throw std::bad_alloc();
        allocation_near(reinterpret_cast<uintptr_t>(workspace.own))->name =
            say("system workspace").plain();
    }
    return global_tensor(workspace.own, DType::UInt8, kSystemWorkspaceBytes);
}

uint8_t* system_workspace_pointer() {
    uint8_t* set = launch_state<Workspace>().set_by_kernel;
    return set ? set : reinterpret_cast<uint8_t*>(system_workspace().address);
}

void set_system_workspace(uint8_t* workspace) {
    launch_state<Workspace>().set_by_kernel = workspace;
}

uint8_t* user_workspace(uint8_t* workspace) {
    // Unless the kernel split off the system part itself, the framework already has.
    const bool is_whole = workspace && workspace == launch_state<Workspace>().set_by_kernel;
    return is_whole ? workspace + kSystemWorkspaceBytes : workspace;
}

}  // namespace emu
