#include "../op_kernel/log_sigmoid_custom_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {
static ge::graphStatus TilingFunc(gert::TilingContext* context)
{
    // gap: divide the work among the cores, and size the tiles | 把数据分给各个核，并确定每块的长度
    // starter: auto* tiling = context->GetTilingData<LogSigmoidCustomTilingData>();
    // starter: tiling->totalLength = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    // starter: context->SetBlockDim(8);
    constexpr uint64_t ALIGNMENT = 256;     // elements: 512 bytes or more, for every type
    constexpr uint64_t LEAST_SHARE = 1024;  // a smaller share is not worth starting a core for
    // Four queue buffers of float; or four of a 2-byte type and two float scratch tiles.
    constexpr uint64_t UB_BYTES_PER_ELEMENT = 16;

    platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    uint64_t ubBytes = 0;
    platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubBytes);
    const uint64_t cores = platform.GetCoreNumAiv();
    const uint64_t length = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    const uint64_t even = ((length + cores - 1) / cores + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    const uint64_t share = even > LEAST_SHARE ? even : LEAST_SHARE;

    auto* tiling = context->GetTilingData<LogSigmoidCustomTilingData>();
    tiling->totalLength = length;
    tiling->coreLength = share;
    tiling->tileLength = ubBytes / UB_BYTES_PER_ELEMENT / ALIGNMENT * ALIGNMENT;
    context->SetBlockDim(length == 0 ? 1 : (length + share - 1) / share);
    // end gap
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
class LogSigmoidCustom : public OpDef {
public:
    explicit LogSigmoidCustom(const char* name) : OpDef(name)
    {
        this->Input("x")
            .ParamType(REQUIRED)
            .DataType({ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16})
            .Format({ge::FORMAT_ND, ge::FORMAT_ND, ge::FORMAT_ND});
        this->Output("y")
            .ParamType(REQUIRED)
            .DataType({ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16})
            .Format({ge::FORMAT_ND, ge::FORMAT_ND, ge::FORMAT_ND});

        this->SetInferShape(ge::InferShape).SetInferDataType(ge::InferDataType);
        this->AICore().SetTiling(optiling::TilingFunc);
        this->AICore().AddConfig("ascend910b");
        this->AICore().AddConfig("ascend910_93");
    }
};

OP_ADD(LogSigmoidCustom);
}  // namespace ops
