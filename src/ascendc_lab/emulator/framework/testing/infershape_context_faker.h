// The made-up call that a shape inference test runs.
#pragma once

#include "fake_arguments.h"

namespace gert {

struct InfershapeContextPara : emu::op::FakeCall {
    InfershapeContextPara(const std::string& opName, const Descriptions& inputTensorDesc,
                          const Descriptions& outputTensorDesc,
                          const std::vector<OpAttr>& attrs = {})
        : FakeCall{opName, inputTensorDesc, outputTensorDesc, attrs} {}
};

}  // namespace gert
