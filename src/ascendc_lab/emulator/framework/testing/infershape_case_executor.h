// Runs a shape inference function in a unit test.
#pragma once

#include "infershape_context_faker.h"

void ExecuteTestCase(const gert::InfershapeContextPara& para,
                     ge::graphStatus expectResult = ge::GRAPH_FAILED,
                     const std::vector<std::vector<int64_t>>& expectOutputShape = {},
                     emu::Site site = {});
