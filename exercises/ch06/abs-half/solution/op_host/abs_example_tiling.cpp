#include "../op_kernel/abs_example_tiling_data.h"
#include "../op_kernel/abs_example_tiling_key.h"
#include "log/log.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "util/math_util.h"

namespace optiling {
struct AbsExampleCompileInfo {};

static ge::graphStatus TilingFunc(gert::TilingContext* context)
{
    const gert::StorageShape* shape = context->GetInputShape(0);
    OP_CHECK_NULL_WITH_CONTEXT(context, shape);
    auto* tiling = context->GetTilingData<AbsExampleTilingData>();
    OP_CHECK_NULL_WITH_CONTEXT(context, tiling);

    tiling->totalLength = shape->GetStorageShape().GetShapeSize();
    tiling->tileLength = 2048;
    const int64_t tiles = Ops::Base::CeilDiv(tiling->totalLength, tiling->tileLength);
    const int64_t cores = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
    context->SetBlockDim(tiles < cores ? tiles : cores);
    // gap
    // starter: const uint64_t mode = ABS_MODE_FLOAT;
    const bool isFloat = context->GetInputDesc(0)->GetDataType() == ge::DT_FLOAT;
    const uint64_t mode = isFloat ? ABS_MODE_FLOAT : ABS_MODE_HALF;
    // end gap
    context->SetTilingKey(GET_TPL_TILING_KEY(mode));
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus TilingParse(gert::TilingParseContext*)
{
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(AbsExample).Tiling(TilingFunc).TilingParse<AbsExampleCompileInfo>(TilingParse);
}  // namespace optiling
