// In MIX mode, a queue in the cube core's L1 that a vector core fills and hands to Matmul.
#pragma once

#include "basic/queues.h"

namespace emu::mm {

// Each call takes effect on the cube core.
class RemoteQueue {
public:
    void InitStartBufHandle(AscendC::TBufHandle, uint8_t, uint32_t, Site site = {});
    // The address is in this core's numbering, and the cube core must find room for both of its.
    template <typename Pool>
    void InitBufHandle(Pool*, uint32_t, AscendC::TBufHandle, uint32_t /*address*/, uint32_t len,
                       Site site = {}) {
        Call call("InitBuffer", site);
        add_buffer(len);
    }

    template <typename T>
    AscendC::LocalTensor<T> AllocTensor(Site site = {}) {
        Call call("AllocTensor", site);
        return AscendC::LocalTensor<T>(allocate());
    }
    template <typename T>
    bool EnQue(const AscendC::LocalTensor<T>& tensor, Site site = {}) {
        Call call("EnQue", site);
        put(tensor.raw);
        return true;
    }
    template <typename T>
    AscendC::LocalTensor<T> DeQue(Site site = {}) {
        Call call("DeQue", site);
        return AscendC::LocalTensor<T>(take());
    }
    template <typename T>
    void FreeTensor(const AscendC::LocalTensor<T>& tensor, Site site = {}) {
        Call call("FreeTensor", site);
        give_back(tensor.raw);
    }

protected:
    explicit RemoteQueue(int32_t depth) : depth_(depth) {}

private:
    void add_buffer(uint32_t bytes);
    Tensor allocate();
    void put(const Tensor& tensor);
    Tensor take();
    void give_back(const Tensor& tensor);

    int32_t depth_;
    QueueId queue_ = 0;
};

template <AscendC::TPosition from, int32_t depth, auto mask>
struct Tscm : RemoteQueue {
    static_assert(from == AscendC::TPosition::GM || memory_of(from) == Memory::UB,
                  "[invalid-argument] A TSCM queue is filled from GM or from UB.");
    static_assert(!mask, "[unsupported] TSCM is emulated only without a mask.");
    static constexpr AscendC::TPosition bufferPosition = AscendC::TPosition::TSCM;

    Tscm() : RemoteQueue(depth) {}
};

}  // namespace emu::mm
