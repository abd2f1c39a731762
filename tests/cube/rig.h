// What the test kernels share: a tensor at the start of each memory, and the plain steps.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

template <class T>
__aicore__ GlobalTensor<T> Global(GM_ADDR address) {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
    return tensor;
}

template <class T>
__aicore__ LocalTensor<T> Local(TPosition position, uint32_t bytes = 65536, uint32_t address = 0) {
    return LocalTensor<uint8_t>(position, address, bytes).ReinterpretCast<T>();
}

__aicore__ inline void Sync() { PipeBarrier<PIPE_ALL>(); }

// Copies fractals that the test has laid out already.
__aicore__ inline void Place(TPosition position, GM_ADDR source, uint32_t bytes) {
    if (position == TPosition::A1) {
        DataCopy(Local<uint8_t>(position), Global<uint8_t>(source), bytes);
    } else {
        LoadData(Local<uint8_t>(position), Global<uint8_t>(source),
                 {0, bytes / 512, 1, 0, 0, false, 0});
    }
    Sync();
}

template <class T, class Sum>
__aicore__ void Multiply(const MmadParams& params) {
    Mmad(Local<Sum>(TPosition::CO1), Local<T>(TPosition::A2), Local<T>(TPosition::B2), params);
    Sync();
}

template <class Sum>
__aicore__ void Store(GM_ADDR c, uint32_t m, uint32_t n) {
    Fixpipe(Global<Sum>(c), Local<Sum>(TPosition::CO1), {n, m, (m + 15) / 16 * 16, n, false});
    Sync();
}

template <class T, class Sum>
__aicore__ void MultiplyAndStore(GM_ADDR c, uint32_t m, uint32_t n, uint32_t k) {
    Sync();
    Multiply<T, Sum>({m, n, k, 0, false, true});
    Store<Sum>(c, m, n);
}
