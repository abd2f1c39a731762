#include <gtest/gtest.h>

#include <cmath>

#include "tikicpulib.h"
#include "../../../op_kernel/sigmoid_example.cpp"

TEST(SigmoidExampleKernel, MatchesTheReference)
{
    constexpr int64_t length = 8 * 2048;
    auto* x = static_cast<float*>(AscendC::GmAlloc(length * sizeof(float)));
    auto* y = static_cast<float*>(AscendC::GmAlloc(length * sizeof(float)));
    auto* workspace = static_cast<uint8_t*>(AscendC::GmAlloc(32));
    auto* tiling = static_cast<SigmoidExampleTilingData*>(AscendC::GmAlloc(sizeof(SigmoidExampleTilingData)));

    // gap: fill the inputs and the tiling, run the kernel, and compare | 填好输入和 Tiling，运行核函数，再比对结果
    // starter: FAIL() << "TODO";
    *tiling = {length, 1024};
    for (int64_t i = 0; i < length; ++i) {
        x[i] = -8.0f + 16.0f * i / length;
    }
    AscendC::SetKernelMode(KernelMode::AIV_MODE);
    ICPU_RUN_KF(sigmoid_example<0>, 8, (uint8_t*)x, (uint8_t*)y, workspace, (uint8_t*)tiling);
    for (int64_t i = 0; i < length; ++i) {
        ASSERT_NEAR(y[i], 1 / (1 + std::exp(-static_cast<double>(x[i]))), 1e-4) << "at element " << i;
    }
    // end gap

    for (void* memory : std::initializer_list<void*>{x, y, workspace, tiling}) {
        AscendC::GmFree(memory);
    }
}
