#include <gtest/gtest.h>

#include "tiling_case_executor.h"
#include "tiling_context_faker.h"

static gert::TilingContextPara Call(const gert::StorageShape& shape, ge::DataType type)
{
    static struct {
    } compileInfo;
    const gert::TilingContextPara::TensorDescription tensor(shape, type, ge::FORMAT_ND);
    return gert::TilingContextPara("AddExample", {tensor, tensor}, {tensor}, &compileInfo);
}

// The tiling data is compared as 64-bit words, each followed by a space.
TEST(AddExampleTiling, FloatFitsOneTile)
{
    ExecuteTestCase(Call({{8, 2048}, {8, 2048}}, ge::DT_FLOAT), ge::GRAPH_SUCCESS, 0, "16384 1 ", {0});
}

TEST(AddExampleTiling, Int32TakesKeyOne)
{
    ExecuteTestCase(Call({{32, 2048}, {32, 2048}}, ge::DT_INT32), ge::GRAPH_SUCCESS, 1, "65536 2 ", {0});
}

TEST(AddExampleTiling, RefusesARaggedLength)
{
    ExecuteTestCase(Call({{33, 31}, {33, 31}}, ge::DT_FLOAT), ge::GRAPH_FAILED);
}
