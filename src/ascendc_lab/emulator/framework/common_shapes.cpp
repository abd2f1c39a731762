// The shape inference that many operators of the open repositories share.
#include <algorithm>

#include "op_host/infershape_util.h"
#include "util/const_util.h"

namespace emu::op {

bool read_integers(const gert::Tensor* tensor, std::vector<int64_t>& values) {
    if (!tensor || !tensor->GetAddr()) return false;
    const auto read = [&](auto* first) {
        values.assign(first, first + tensor->GetShapeSize());
        return true;
    };
    switch (tensor->GetDataType()) {
        case ge::DT_INT32:
            return read(tensor->GetData<int32_t>());
        case ge::DT_UINT32:
            return read(tensor->GetData<uint32_t>());
        case ge::DT_INT64:
        case ge::DT_UINT64:
            return read(tensor->GetData<int64_t>());
        default:
            return false;
    }
}

ge::graphStatus reduce_shape(const gert::Shape& shape, const std::vector<int64_t>& axes,
                             bool keeps_axes, gert::Shape& result) {
    const int64_t rank = shape.GetDimNum(), bound = std::max<int64_t>(rank, 1);
    std::vector<bool> is_reduced(bound);
    for (const int64_t axis : axes) {
        OP_CHECK_IF(
            axis < -bound || axis >= bound,
            OP_LOGE(
                "Reduce", "%s",
                emu::say("the shape {} has no axis {}", Ops::Base::ToString(shape), axis).plain()),
            return ge::GRAPH_FAILED);
        is_reduced[(axis + bound) % bound] = true;
    }
    gert::Shape reduced;
    for (int64_t dim = 0; dim < rank; ++dim) {
        if (keeps_axes || !is_reduced[dim]) reduced.AppendDim(is_reduced[dim] ? 1 : shape[dim]);
    }
    result = reduced;
    return ge::GRAPH_SUCCESS;
}

}  // namespace emu::op

namespace Ops::Base {

bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result) {
    size_t rank = 0;
    for (const gert::Shape* shape : shapes) {
        if (IsUnknownRank(*shape)) return SetUnknownRank(*result), true;
        rank = std::max(rank, shape->GetDimNum());
    }
    gert::Shape joint;
    while (joint.GetDimNum() < rank) joint.AppendDim(1);
    for (const gert::Shape* shape : shapes) {
        for (size_t dim = 0; dim < shape->GetDimNum(); ++dim) {
            int64_t& length = joint[rank - shape->GetDimNum() + dim];
            const int64_t own = (*shape)[dim];
            if (own == 1 || own == length) continue;
            if (length == 1 || length == ge::UNKNOWN_DIM) {
                length = own;
            } else if (own != ge::UNKNOWN_DIM) {
                return false;
            }
        }
    }
    *result = joint;
    return true;
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t count) {
    std::vector<const gert::Shape*> shapes;
    std::string shown;
    for (size_t input = 0; input < count; ++input) {
        shapes.push_back(context->GetInputShape(input));
        OP_CHECK_NULL_WITH_CONTEXT(context, shapes.back());
        shown += " " + ToString(*shapes.back());
    }
    OP_CHECK_NULL_WITH_CONTEXT(context, context->GetOutputShape(0));
    OP_CHECK_IF(!BroadcastShape(shapes, context->GetOutputShape(0)),
                OP_LOGE(context, "%s", emu::say("these shapes do not broadcast:{}", shown).plain()),
                return ge::GRAPH_FAILED);
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) {
    return InferShape4Broadcast(context, 2);
}

ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) {
    const gert::Shape* shape = context->GetInputShape(0);
    OP_CHECK_NULL_WITH_CONTEXT(context, shape);
    for (size_t output = 0; context->GetOutputShape(output); ++output) {
        *context->GetOutputShape(output) = *shape;
    }
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context) {
    const gert::Shape* shape = context->GetInputShape(0);
    gert::Shape* result = context->GetOutputShape(0);
    const bool* keeps_axes = context->GetAttrs()->GetBool(0);
    OP_CHECK_NULL_WITH_CONTEXT(context, shape);
    OP_CHECK_NULL_WITH_CONTEXT(context, result);
    OP_CHECK_NULL_WITH_CONTEXT(context, keeps_axes);
    if (IsUnknownRank(*shape)) return SetUnknownRank(*result), ge::GRAPH_SUCCESS;
    std::vector<int64_t> axes;
    OP_CHECK_IF(!emu::op::read_integers(context->GetInputTensor(1), axes),
                OP_LOGE(context, "%s",
                        emu::say("input 1 must hold the axes, and be a data dependency").plain()),
                return ge::GRAPH_FAILED);
    return emu::op::reduce_shape(*shape, axes, *keeps_axes, *result);
}

}  // namespace Ops::Base
