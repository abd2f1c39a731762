#ifndef ARANGE_EXAMPLE_PROTO_H
#define ARANGE_EXAMPLE_PROTO_H

#include "graph/operator_reg.h"

namespace ge {
REG_OP(ArangeExample)
    .OUTPUT(y, TensorType({DT_FLOAT}))
    .REQUIRED_ATTR(start, Float)
    .REQUIRED_ATTR(step, Float)
    .REQUIRED_ATTR(count, Int)
    .OP_END_FACTORY_REG(ArangeExample)
}  // namespace ge

#endif
