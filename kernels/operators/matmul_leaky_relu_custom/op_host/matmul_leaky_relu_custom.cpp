#include "../op_kernel/matmul_leaky_relu_custom_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/tiling_api.h"

namespace optiling {
constexpr int32_t BASE = 128;

// Each vector core takes whole bands of BASE rows, so M and N must be multiples of BASE.
static ge::graphStatus TilingFunc(gert::TilingContext* context)
{
    using matmul_tiling::CubeFormat;
    using matmul_tiling::DataType;
    using matmul_tiling::TPosition;

    const gert::Shape& a = context->GetInputShape(0)->GetStorageShape();
    const gert::Shape& b = context->GetInputShape(1)->GetStorageShape();
    const gert::Shape& bias = context->GetInputShape(2)->GetStorageShape();
    const int32_t m = a.GetDim(0), k = a.GetDim(1), n = b.GetDim(1);
    if (a.GetDimNum() != 2 || b.GetDimNum() != 2 || b.GetDim(0) != k || bias.GetShapeSize() != n) {
        return ge::GRAPH_FAILED;
    }
    if (m % BASE != 0 || n % BASE != 0) {
        return ge::GRAPH_FAILED;
    }
    platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    int32_t cores = platform.GetCoreNumAiv();
    while (m / BASE % cores != 0) {
        --cores;
    }

    matmul_tiling::MultiCoreMatmulTiling planner(platform);
    planner.SetDim(cores);
    planner.SetAType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
    planner.SetBType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
    planner.SetCType(TPosition::VECIN, CubeFormat::ND, DataType::DT_FLOAT);
    planner.SetBiasType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT);
    planner.SetShape(m, n, k);
    planner.SetOrgShape(m, n, k);
    planner.SetSingleShape(m / cores, n, k);
    planner.SetFixSplit(BASE, BASE, -1);
    planner.SetTraverse(matmul_tiling::MatrixTraverse::FIRSTM);
    planner.SetBias(true);
    planner.SetBufferSpace(-1, -1, -1);

    auto* tiling = context->GetTilingData<MatmulLeakyReluCustomTilingData>();
    if (planner.GetTiling(tiling->cube) == -1) {
        return ge::GRAPH_FAILED;
    }
    // The kernel counts on base blocks arriving column by column.
    tiling->cube.stepM = 1;
    tiling->cube.stepN = 1;
    tiling->alpha = *context->GetAttrs()->GetFloat(0);

    context->SetBlockDim((cores + 1) / 2);  // a block is one cube core and two vector cores
    context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize();
    return ge::GRAPH_SUCCESS;
}
}  // namespace optiling

namespace ge {
static ge::graphStatus InferShape(gert::InferShapeContext* context)
{
    const int64_t m = context->GetInputShape(0)->GetDim(0);
    const int64_t n = context->GetInputShape(1)->GetDim(1);
    *context->GetOutputShape(0) = gert::Shape({m, n});
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus InferDataType(gert::InferDataTypeContext* context)
{
    context->SetOutputDataType(0, ge::DT_FLOAT);
    return ge::GRAPH_SUCCESS;
}
}  // namespace ge

namespace ops {
class MatmulLeakyReluCustom : public OpDef {
public:
    explicit MatmulLeakyReluCustom(const char* name) : OpDef(name)
    {
        this->Input("a").ParamType(REQUIRED).DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
        this->Input("b").ParamType(REQUIRED).DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
        this->Input("bias").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        this->Output("c").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        this->Attr("alpha").AttrType(OPTIONAL).Float(0.001f);

        this->SetInferShape(ge::InferShape).SetInferDataType(ge::InferDataType);
        this->AICore().SetTiling(optiling::TilingFunc);
        this->AICore().AddConfig("ascend910b");
        this->AICore().AddConfig("ascend910_93");
    }
};

OP_ADD(MatmulLeakyReluCustom);
}  // namespace ops
