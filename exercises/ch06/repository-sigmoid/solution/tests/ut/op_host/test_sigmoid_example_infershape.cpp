#include <gtest/gtest.h>

#include "infershape_case_executor.h"
#include "infershape_context_faker.h"

TEST(SigmoidExampleInferShape, KeepsTheShape)
{
    // gap: describe the inputs, and say what shape the output must get | 描述输入，并写出输出应有的形状
    // starter: FAIL() << "TODO";
    const gert::InfershapeContextPara::TensorDescription tensor({{8, 2048}, {8, 2048}}, ge::DT_FLOAT, ge::FORMAT_ND);
    const gert::InfershapeContextPara::TensorDescription unknown({{}, {}}, ge::DT_FLOAT, ge::FORMAT_ND);
    gert::InfershapeContextPara call("SigmoidExample", {tensor}, {unknown});
    const std::vector<std::vector<int64_t>> expected = {{8, 2048}};
    ExecuteTestCase(call, ge::GRAPH_SUCCESS, expected);
    // end gap
}
