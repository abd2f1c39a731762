// total[0] += FACTOR * every element of every tensor in xs.
#include "kernel_operator.h"
#include "probe_key.h"

template <typename T, int FACTOR>
__global__ __aicore__ void sum_list(GM_ADDR xs, GM_ADDR total, GM_ADDR total_ref, GM_ADDR workspace,
                                    GM_ADDR tiling) {
    AscendC::ListTensorDesc list(xs);
    T sum = *(__gm__ T*)total;
    for (uint32_t index = 0; index < list.GetSize(); ++index) {
        uint64_t shape[8];
        AscendC::TensorDesc<T> desc;
        desc.SetShapeAddr(shape);
        list.GetDesc(desc, index);
        AscendC::GlobalTensor<T> tensor = desc.GetDataObj();
        for (uint64_t at = 0; at < tensor.GetSize(); ++at) sum += FACTOR * tensor.GetValue(at);
    }
    *(__gm__ T*)total_ref = sum;
}
