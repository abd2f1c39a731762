#include <gtest/gtest.h>

#include "tiling_case_executor.h"
#include "tiling_context_faker.h"

TEST(AddExampleTiling, PlansFloats)
{
    // gap: describe the call, and say what the tiling function must answer | 描述这次调用，并写出 Tiling 函数应有的结果
    // starter: FAIL() << "TODO";
    struct {
    } compileInfo;
    const gert::TilingContextPara::TensorDescription tensor({{2, 1024}, {2, 1024}}, ge::DT_FLOAT, ge::FORMAT_ND);
    const gert::TilingContextPara call("AddExample", {tensor, tensor}, {tensor}, &compileInfo);
    ExecuteTestCase(call, ge::GRAPH_SUCCESS, 0, "2048 1 ", {0});
    // end gap
}
