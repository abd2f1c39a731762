#ifndef ADD_EXAMPLE_PROTO_H
#define ADD_EXAMPLE_PROTO_H

#include "graph/operator_reg.h"

namespace ge {
REG_OP(AddExample)
    .INPUT(x1, TensorType({DT_FLOAT, DT_INT32}))
    .INPUT(x2, TensorType({DT_FLOAT, DT_INT32}))
    .OUTPUT(y, TensorType({DT_FLOAT, DT_INT32}))
    .OP_END_FACTORY_REG(AddExample)
}  // namespace ge

#endif
