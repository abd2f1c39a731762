// Operators that use the corners of the framework. Probe's `mode` picks a mistake.
#include "../op_kernel/probe_key.h"
#include "../op_kernel/probe_tiling.h"
#include "log/log.h"
#include "register/op_def_registry.h"

struct Huge {
    char bytes[10000];
};

static ge::graphStatus ProbeTiling(gert::TilingContext* context) {
    const gert::RuntimeAttrs* attrs = context->GetAttrs();
    const std::string mode = attrs->GetStr(0);
    auto* tiling = context->GetTilingData<ProbeTilingData>();
    const auto* steps = attrs->GetListInt(2);
    tiling->value = *attrs->GetFloat(1) * (*attrs->GetBool(3) ? -1 : 1);
    for (size_t i = 0; i < steps->GetSize(); ++i) tiling->value += steps->GetData()[i];
    tiling->hasBias = context->GetOptionalInputShape(1) != nullptr;
    context->SetBlockDim(1);
    context->SetTilingKey(1);
    context->GetWorkspaceSizes(1)[0] = (16 << 20) + 128;

    if (mode == "capacity") context->GetTilingData<Huge>()->bytes[9999] = 1;
    if (mode == "short") context->GetRawTilingData()->SetDataSize(4);
    if (mode == "blocks") context->SetBlockDim(70000);
    if (mode == "key") context->SetTilingKey(3);
    if (mode == "attribute") tiling->value = *attrs->GetInt(1);
    if (mode == "null") tiling->value = context->GetInputShape(7)->GetStorageShape().GetDim(0);
    if (mode == "endless")
        for (volatile bool again = true; again;) again = true;
    if (mode == "workspace") context->GetWorkspaceSizes(1)[0] = (16 << 20) + 32;
    OP_CHECK_IF(mode == "refuse", OP_LOGE(context, "%s", "not today"), return ge::GRAPH_FAILED);
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus SumTiling(gert::TilingContext* context) {
    const int64_t factor = *context->GetAttrs()->GetInt(0);
    const ge::DataType type = context->GetDynamicInputDesc(0, 0)->GetDataType();
    ASCENDC_TPL_SEL_PARAM(context, type, factor);
    context->SetBlockDim(1);
    return ge::GRAPH_SUCCESS;
}

namespace ops {
struct Probe : OpDef {
    explicit Probe(const char* name) : OpDef(name) {
        Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND}).AutoContiguous();
        Input("bias").ParamType(OPTIONAL).Follow("x");
        Output("y").Follow("x");
        Attr("mode").AttrType(OPTIONAL).String("fine");
        Attr("scale").AttrType(REQUIRED).Float();
        Attr("steps").AttrType(OPTIONAL).ListInt({1, 2});
        Attr("negate").AttrType(OPTIONAL).Bool(false);
        AICore().SetTiling(ProbeTiling).AddConfig("ascend910b");
    }
};
OP_ADD(Probe);

struct SumList : OpDef {
    explicit SumList(const char* name) : OpDef(name) {
        Input("xs").ParamType(DYNAMIC).DataTypeList({ge::DT_FLOAT, ge::DT_INT32});
        Input("total").Follow("xs");
        Output("total").Follow("xs", FollowType::DTYPE);
        Attr("factor").AttrType(OPTIONAL).Int(1);
        AICore().SetTiling(SumTiling).AddConfig("ascend910b");
    }
};
OP_ADD(SumList);
}  // namespace ops
