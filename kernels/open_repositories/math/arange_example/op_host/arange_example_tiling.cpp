#include "../op_kernel/arange_example_tiling_data.h"
#include "../op_kernel/arange_example_tiling_key.h"
#include "log/log.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "util/math_util.h"

namespace optiling {
struct ArangeExampleCompileInfo {};

static ge::graphStatus TilingFunc(gert::TilingContext* context)
{
    const gert::StorageShape* shape = context->GetOutputShape(0);
    OP_CHECK_NULL_WITH_CONTEXT(context, shape);
    auto* tiling = context->GetTilingData<ArangeExampleTilingData>();
    OP_CHECK_NULL_WITH_CONTEXT(context, tiling);

    const gert::RuntimeAttrs* attrs = context->GetAttrs();
    const int64_t count = *attrs->GetInt(2);
    OP_CHECK_IF(count < 1 || count != shape->GetStorageShape().GetShapeSize(),
                OP_LOGE(context, "count must be positive, and the size of the output"), return ge::GRAPH_FAILED);
    *tiling = {count, *attrs->GetFloat(0), *attrs->GetFloat(1)};

    const int64_t tiles = Ops::Base::CeilDiv(count, TILE_LENGTH);
    const int64_t cores = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
    context->SetBlockDim(tiles < cores ? tiles : cores);
    context->SetTilingKey(GET_TPL_TILING_KEY(0));
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus TilingParse(gert::TilingParseContext*)
{
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(ArangeExample).Tiling(TilingFunc).TilingParse<ArangeExampleCompileInfo>(TilingParse);
}  // namespace optiling
