// y[0] = x[1] * value (+ bias[0]) and y[1] = x[0], by way of the workspace.
#include "kernel_operator.h"
#include "probe_tiling.h"

#define USUAL_KEY 1

extern "C" __global__ __aicore__ void probe(GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace,
                                            GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(ProbeTilingData);
    GET_TILING_DATA(data, tiling);
    if (TILING_KEY_IS(USUAL_KEY) || TILING_KEY_IS(2)) {
        AscendC::GlobalTensor<DTYPE_X> in, scratch, out;
        in.SetGlobalBuffer((__gm__ DTYPE_X*)x);
        scratch.SetGlobalBuffer((__gm__ DTYPE_X*)AscendC::GetUserWorkspace(workspace));
        out.SetGlobalBuffer((__gm__ DTYPE_Y*)y);
        scratch.SetValue(16, in.GetValue(0));
        out.SetValue(0, in.GetValue(1) * data.value + (data.hasBias ? *(__gm__ float*)bias : 0));
        out.SetValue(1, scratch.GetValue(16));
    }
}
