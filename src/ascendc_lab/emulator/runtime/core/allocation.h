// One allocation in global memory, and what the checker knows about it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "checker/global_history.h"
#include "core/launch.h"
#include "core/mapping.h"
#include "core/storage.h"

namespace emu {

struct Allocation {
    Allocation(Mapping memory, uint64_t size);

    uint64_t address() const { return reinterpret_cast<uintptr_t>(storage.data); }
    uint64_t bytes() const { return storage.bytes; }

    Mapping mapping;
    Storage storage;
    std::string name;            // of the kernel parameter that last pointed into it
    DType dtype = DType::Other;  // known only for a described array
    bool is_described = false;
    bool is_output = false;

    // See checker/host_access.h.
    bool is_device_only = false;
    bool is_fenced = false;
    Origin unfinished_user;
    Origin unfinished_writer;

    // Of the current launch, or else the last.
    GlobalHistory history;
    uint64_t bytes_read = 0;
    bool was_written = false;
    bool is_argument = false;
};

// By address.
std::map<uint64_t, Allocation>& allocations();

// Null for the host's memory.
Allocation* allocation_holding(const void* pointer);

// The allocation that holds `address`, or has it in the gaps that are kept around it.
Allocation* allocation_near(uint64_t address);
Allocation* allocation_of(const Tensor& global);

// The allocations that the launch's arguments point into, in their order.
std::vector<Allocation*> argument_allocations();

void begin_launch_on_device(const LaunchInfo& launch);

}  // namespace emu
