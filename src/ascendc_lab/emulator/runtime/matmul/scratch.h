// GM for what passes between a vector core and its cube core; on a device, the system workspace.
#pragma once

#include <memory>
#include <vector>

#include "emu/tensor.h"

namespace emu::mm {

class Scratch {
public:
    Tensor reserve(DType dtype, uint64_t bytes);
    // On a vector core: room that MTE3 may fill, once the cube core has read what was there.
    Tensor reserve_for_cube(DType dtype, uint64_t bytes);

private:
    struct Free {
        void operator()(void* pointer) const;
    };
    // Outgrown ones stay, since instructions that use them may count as unfinished.
    std::vector<std::unique_ptr<void, Free>> allocations_;
    uint64_t bytes_ = 0;
};

}  // namespace emu::mm
