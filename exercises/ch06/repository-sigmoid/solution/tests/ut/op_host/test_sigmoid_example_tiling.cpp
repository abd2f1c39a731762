#include <gtest/gtest.h>

#include "tiling_case_executor.h"
#include "tiling_context_faker.h"

TEST(SigmoidExampleTiling, PlansFloats)
{
    // gap: describe the call, and say what the tiling function must answer | 描述这次调用，并写出 Tiling 函数应有的结果
    // starter: FAIL() << "TODO";
    struct {
    } compileInfo;
    const gert::TilingContextPara::TensorDescription tensor({{8, 2048}, {8, 2048}}, ge::DT_FLOAT, ge::FORMAT_ND);
    const gert::TilingContextPara call("SigmoidExample", {tensor}, {tensor}, &compileInfo);
    ExecuteTestCase(call, ge::GRAPH_SUCCESS, 0, "16384 2048 ", {0});
    // end gap
}
