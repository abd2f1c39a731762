#include "matmul/tscm.h"

#include "basic/buffers.h"
#include "core/core.h"

namespace emu::mm {

using AscendC::TPosition;

void RemoteQueue::InitStartBufHandle(AscendC::TBufHandle, uint8_t, uint32_t, Site site) {
    Call call("InitBuffer", site);
    ActAs acting(sibling(CoreType::Cube));
    queue_ = create_queue({TPosition::GM, TPosition::TSCM, depth_});
}

void RemoteQueue::add_buffer(uint32_t bytes) {
    // On the cube core the TPipe has set the bytes aside already, and nothing will use them.
    if (core().type == CoreType::Cube) return;
    ActAs acting(sibling(CoreType::Cube));
    add_queue_buffer(queue_, reserve_local(Memory::L1, DType::UInt8, bytes).address, bytes);
}

Tensor RemoteQueue::allocate() {
    ActAs acting(sibling(CoreType::Cube));
    return allocate_from(queue_);
}

void RemoteQueue::put(const Tensor& tensor) {
    ActAs acting(sibling(CoreType::Cube));
    enqueue(queue_, tensor, TPosition::GM, TPosition::TSCM);
}

Tensor RemoteQueue::take() {
    ActAs acting(sibling(CoreType::Cube));
    return dequeue(queue_);
}

void RemoteQueue::give_back(const Tensor& tensor) {
    ActAs acting(sibling(CoreType::Cube));
    free_to(queue_, tensor);
}

}  // namespace emu::mm
