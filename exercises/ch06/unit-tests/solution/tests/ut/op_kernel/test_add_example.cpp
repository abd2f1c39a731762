#include <gtest/gtest.h>

#include "tikicpulib.h"
#include "../../../op_kernel/add_example.cpp"

TEST(AddExampleKernel, MatchesTheReference)
{
    constexpr int64_t length = 2 * 1024;
    auto* x1 = static_cast<float*>(AscendC::GmAlloc(length * sizeof(float)));
    auto* x2 = static_cast<float*>(AscendC::GmAlloc(length * sizeof(float)));
    auto* y = static_cast<float*>(AscendC::GmAlloc(length * sizeof(float)));
    auto* workspace = static_cast<uint8_t*>(AscendC::GmAlloc(32));
    auto* tiling = static_cast<AddExampleTilingData*>(AscendC::GmAlloc(sizeof(AddExampleTilingData)));

    // gap: fill the inputs and the tiling, run the kernel, and compare | 填好输入和 Tiling，运行核函数，再比对结果
    // starter: FAIL() << "TODO";
    *tiling = {length, 1};
    for (int64_t i = 0; i < length; ++i) {
        x1[i] = i * 0.25f;
        x2[i] = 100.0f - i * 2.0f;
    }
    AscendC::SetKernelMode(KernelMode::AIV_MODE);
    ICPU_RUN_KF(add_example<ADD_MODE_FLOAT>, CORE_NUM, (uint8_t*)x1, (uint8_t*)x2, (uint8_t*)y, workspace,
                (uint8_t*)tiling);
    for (int64_t i = 0; i < length; ++i) {
        ASSERT_EQ(y[i], x1[i] + x2[i]) << "at element " << i;
    }
    // end gap

    for (void* memory : std::initializer_list<void*>{x1, x2, y, workspace, tiling}) {
        AscendC::GmFree(memory);
    }
}
