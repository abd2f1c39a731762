#include "../op_kernel/add_example_tiling_data.h"
#include "../op_kernel/add_example_tiling_key.h"
#include "log/log.h"
#include "register/op_impl_registry.h"
#include "util/math_util.h"

namespace optiling {
constexpr int64_t TILE_LIMIT = 4096;  // elements
constexpr int64_t BLOCK_LENGTH = 8;   // elements in 32 bytes

struct AddExampleCompileInfo {};

static ge::graphStatus TilingFunc(gert::TilingContext* context)
{
    const gert::StorageShape* shape = context->GetInputShape(0);
    OP_CHECK_NULL_WITH_CONTEXT(context, shape);
    auto* tiling = context->GetTilingData<AddExampleTilingData>();
    OP_CHECK_NULL_WITH_CONTEXT(context, tiling);

    const int64_t length = shape->GetStorageShape().GetShapeSize();
    const int64_t tileNum = Ops::Base::CeilDiv(length, CORE_NUM * TILE_LIMIT);
    OP_CHECK_IF(length % (CORE_NUM * tileNum * BLOCK_LENGTH) != 0,
                OP_LOGE(context, "%ld elements do not divide into equal, aligned tiles", static_cast<long>(length)),
                return ge::GRAPH_FAILED);
    tiling->totalLength = length;
    tiling->tileNum = tileNum;

    const bool isFloat = context->GetInputDesc(0)->GetDataType() == ge::DT_FLOAT;
    const uint64_t mode = isFloat ? ADD_MODE_FLOAT : ADD_MODE_INT32;
    context->SetTilingKey(GET_TPL_TILING_KEY(mode));
    context->SetBlockDim(CORE_NUM);
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus TilingParse(gert::TilingParseContext*)
{
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(AddExample).Tiling(TilingFunc).TilingParse<AddExampleCompileInfo>(TilingParse);
}  // namespace optiling
