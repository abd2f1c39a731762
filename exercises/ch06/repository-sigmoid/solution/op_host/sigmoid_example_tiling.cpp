#include "../op_kernel/sigmoid_example_tiling_data.h"
#include "../op_kernel/sigmoid_example_tiling_key.h"
#include "log/log.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "util/math_util.h"

namespace optiling {
struct SigmoidExampleCompileInfo {};

static ge::graphStatus TilingFunc(gert::TilingContext* context)
{
    const gert::StorageShape* shape = context->GetInputShape(0);
    OP_CHECK_NULL_WITH_CONTEXT(context, shape);
    auto* tiling = context->GetTilingData<SigmoidExampleTilingData>();
    OP_CHECK_NULL_WITH_CONTEXT(context, tiling);

    // gap: fill in the tiling data, and set the block count | 填写 Tiling 数据，并设置核数
    // starter: context->SetBlockDim(1);
    tiling->totalLength = shape->GetStorageShape().GetShapeSize();
    tiling->tileLength = 2048;
    const int64_t tiles = Ops::Base::CeilDiv(tiling->totalLength, tiling->tileLength);
    const int64_t cores = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
    context->SetBlockDim(tiles < cores ? tiles : cores);
    // end gap
    context->SetTilingKey(GET_TPL_TILING_KEY(0));
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus TilingParse(gert::TilingParseContext*)
{
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(SigmoidExample).Tiling(TilingFunc).TilingParse<SigmoidExampleCompileInfo>(TilingParse);
}  // namespace optiling
