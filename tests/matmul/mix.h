// What the kernels in MIX mode share.
#include "product.h"

using Half = InGm<half>;
using Float = InGm<float>;
using FloatInUb = MatmulType<TPosition::VECIN, CubeFormat::ND, float>;

#define START(...)                                          \
    TPipe pipe;                                             \
    Matmul<__VA_ARGS__> mm;                                 \
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &t); \
    if (GetBlockIdx() > 0) return

template <class Object>
__aicore__ inline void SetInputs(Object& mm, GM_ADDR a, GM_ADDR b) {
    mm.SetTensorA(At<typename Object::SrcAT>(a));
    mm.SetTensorB(At<typename Object::SrcBT>(b));
}

// Fills a tensor in UB through `fetch`, and copies it to `c`.
template <typename Fetch>
__aicore__ inline void ThroughUb(TQueBind<TPosition::VECIN, TPosition::VECOUT, 1>& queue, GM_ADDR c,
                                 int64_t offset, uint32_t count, const Fetch& fetch) {
    LocalTensor<float> local = queue.AllocTensor<float>();
    fetch(local);
    queue.EnQue(local);
    local = queue.DeQue<float>();
    DataCopy(At<float>(c, offset), local, count);
    queue.FreeTensor(local);
}
