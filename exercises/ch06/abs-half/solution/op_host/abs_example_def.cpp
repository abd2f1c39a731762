#include "register/op_def_registry.h"

namespace ops {
class AbsExample : public OpDef {
public:
    explicit AbsExample(const char* name) : OpDef(name)
    {
        this->Input("x")
            .ParamType(REQUIRED)
            // gap
            // starter: .DataType({ge::DT_FLOAT})
            // starter: .Format({ge::FORMAT_ND});
            .DataType({ge::DT_FLOAT, ge::DT_FLOAT16})
            .Format({ge::FORMAT_ND, ge::FORMAT_ND});
        // end gap
        this->Output("y")
            .ParamType(REQUIRED)
            // gap
            // starter: .DataType({ge::DT_FLOAT})
            // starter: .Format({ge::FORMAT_ND});
            .DataType({ge::DT_FLOAT, ge::DT_FLOAT16})
            .Format({ge::FORMAT_ND, ge::FORMAT_ND});
        // end gap

        this->AICore().AddConfig("ascend910b");
        this->AICore().AddConfig("ascend910_93");
    }
};

OP_ADD(AbsExample);
}  // namespace ops
