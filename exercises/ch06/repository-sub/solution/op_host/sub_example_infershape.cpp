#include "register/op_impl_registry.h"

namespace ops {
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

// gap: register the two functions | 注册上面两个函数
IMPL_OP_INFERSHAPE(SubExample).InferShape(InferShape).InferDataType(InferDataType);
// end gap
}  // namespace ops
