#include "matmul/scratch.h"

#include "core/core.h"
#include "core/device.h"
#include "core/sync.h"

namespace emu::mm {

void Scratch::Free::operator()(void* pointer) const { free_device(pointer); }

Tensor Scratch::reserve(DType dtype, uint64_t bytes) {
    if (bytes > bytes_ || allocations_.empty()) {
        allocations_.emplace_back(allocate_device(bytes ? bytes : 1));
        if (!allocations_.back()) unsupported(say("a Matmul workspace of {} bytes", bytes));
        bytes_ = bytes;
    }
    return global_tensor(allocations_.back().get(), dtype, bytes);
}

Tensor Scratch::reserve_for_cube(DType dtype, uint64_t bytes) {
    const Tensor room = reserve(dtype, bytes);
    const Signal read = [] {
        const ActAs acting(sibling(CoreType::Cube));
        return signal(Pipe::MTE2);
    }();
    await(Pipe::MTE3, read);
    barrier(Pipe::MTE3);
    return room;
}

}  // namespace emu::mm
