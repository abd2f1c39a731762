#include "../op_kernel/sub_example_tiling_data.h"
#include "../op_kernel/sub_example_tiling_key.h"
#include "log/log.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "util/math_util.h"

namespace optiling {
struct SubExampleCompileInfo {};

static ge::graphStatus TilingFunc(gert::TilingContext* context)
{
    const gert::StorageShape* shape = context->GetInputShape(0);
    OP_CHECK_NULL_WITH_CONTEXT(context, shape);
    auto* tiling = context->GetTilingData<SubExampleTilingData>();
    OP_CHECK_NULL_WITH_CONTEXT(context, tiling);

    // gap: fill in the tiling data; set the block count and the key | 填写 Tiling 数据，设置核数和 TilingKey
    tiling->totalLength = shape->GetStorageShape().GetShapeSize();
    tiling->tileLength = 2048;
    const int64_t tiles = Ops::Base::CeilDiv(tiling->totalLength, tiling->tileLength);
    const int64_t cores = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
    context->SetBlockDim(tiles < cores ? tiles : cores);
    context->SetTilingKey(GET_TPL_TILING_KEY(0));
    // end gap
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus TilingParse(gert::TilingParseContext*)
{
    return ge::GRAPH_SUCCESS;
}

// gap: register the two functions | 注册上面两个函数
IMPL_OP_OPTILING(SubExample).Tiling(TilingFunc).TilingParse<SubExampleCompileInfo>(TilingParse);
// end gap
}  // namespace optiling
