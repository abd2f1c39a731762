#include "../op_kernel/clamp_custom_tiling.h"
#include "../op_kernel/clamp_custom_tiling_key.h"
#include "graph/utils/type_utils.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {
static ge::graphStatus TilingFunc(gert::TilingContext* context)
{
    platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    uint64_t ubBytes = 0;
    platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubBytes);
    uint32_t cores = platform.GetCoreNumAiv();
    uint32_t length = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    ge::DataType type = context->GetInputDesc(0)->GetDataType();
    uint32_t elementBytes = 0;
    ge::TypeUtils::GetDataTypeLength(type, elementBytes);

    // Four queue buffers, and a float copy for bfloat16.
    uint32_t ubPerElement = 4 * elementBytes + (type == ge::DT_BF16 ? sizeof(float) : 0);
    auto* tiling = context->GetTilingData<ClampCustomTilingData>();
    tiling->totalLength = length;
    tiling->blockLength = (length / cores / 32 + 1) * 32;
    tiling->tileLength = ubBytes / ubPerElement / 32 * 32;
    tiling->min = *context->GetAttrs()->GetFloat(0);

    ASCENDC_TPL_SEL_PARAM(context, static_cast<uint32_t>(type));
    context->SetBlockDim((length + tiling->blockLength - 1) / tiling->blockLength);
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}
}  // namespace optiling

namespace ge {
static ge::graphStatus InferShape(gert::InferShapeContext* context)
{
    *context->GetOutputShape(0) = *context->GetInputShape(0);
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus InferDataType(gert::InferDataTypeContext* context)
{
    context->SetOutputDataType(0, context->GetInputDataType(0));
    return ge::GRAPH_SUCCESS;
}
}  // namespace ge

namespace ops {
class ClampCustom : public OpDef {
public:
    explicit ClampCustom(const char* name) : OpDef(name)
    {
        this->Input("x")
            .ParamType(REQUIRED)
            .DataType({ge::DT_FLOAT, ge::DT_INT32, ge::DT_BF16})
            .Format({ge::FORMAT_ND, ge::FORMAT_ND, ge::FORMAT_ND});
        this->Output("y")
            .ParamType(REQUIRED)
            .DataType({ge::DT_FLOAT, ge::DT_INT32, ge::DT_BF16})
            .Format({ge::FORMAT_ND, ge::FORMAT_ND, ge::FORMAT_ND});
        this->Attr("min").AttrType(OPTIONAL).Float(0.0f);

        this->SetInferShape(ge::InferShape).SetInferDataType(ge::InferDataType);
        this->AICore().SetTiling(optiling::TilingFunc);
        this->AICore().AddConfig("ascend910b");
        this->AICore().AddConfig("ascend910_93");
    }
};

OP_ADD(ClampCustom);
}  // namespace ops
