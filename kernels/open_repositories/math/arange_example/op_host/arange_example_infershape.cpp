#include "register/op_impl_registry.h"

namespace ops {
static ge::graphStatus InferShape(gert::InferShapeContext* context)
{
    const int64_t count = *context->GetAttrs()->GetInt(2);
    *context->GetOutputShape(0) = gert::Shape({count});
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus InferDataType(gert::InferDataTypeContext* context)
{
    context->SetOutputDataType(0, ge::DT_FLOAT);
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_INFERSHAPE(ArangeExample).InferShape(InferShape).InferDataType(InferDataType);
}  // namespace ops
