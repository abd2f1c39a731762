#include "register/op_def_registry.h"

namespace ops {
class ArangeExample : public OpDef {
public:
    explicit ArangeExample(const char* name) : OpDef(name)
    {
        this->Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        this->Attr("start").AttrType(REQUIRED).Float();
        this->Attr("step").AttrType(REQUIRED).Float();
        this->Attr("count").AttrType(REQUIRED).Int();

        this->AICore().AddConfig("ascend910b");
        this->AICore().AddConfig("ascend910_93");
    }
};

OP_ADD(ArangeExample);
}  // namespace ops
