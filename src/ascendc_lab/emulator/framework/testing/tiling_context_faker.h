// The made-up call that a tiling test runs.
#pragma once

#include "fake_arguments.h"

namespace gert {

// The default chip is the repositories' own, which is larger than any real A2.
struct TilingContextPara : emu::op::FakeCall {
    TilingContextPara(const std::string& opName, const Descriptions& inputTensorDesc,
                      const Descriptions& outputTensorDesc, const std::vector<OpAttr>& attrs,
                      void* compileInfo = nullptr, uint64_t coreNum = 64, uint64_t ubSize = 262144,
                      uint64_t tilingDataSize = 4096)
        : FakeCall{opName, inputTensorDesc, outputTensorDesc, attrs},
          compile_info(compileInfo),
          cores(coreNum),
          ub_bytes(ubSize),
          capacity(tilingDataSize) {}
    TilingContextPara(const std::string& opName, const Descriptions& inputTensorDesc,
                      const Descriptions& outputTensorDesc, void* compileInfo = nullptr,
                      uint64_t coreNum = 64, uint64_t ubSize = 262144,
                      uint64_t tilingDataSize = 4096)
        : TilingContextPara(opName, inputTensorDesc, outputTensorDesc, std::vector<OpAttr>{},
                            compileInfo, coreNum, ubSize, tilingDataSize) {}

    void* compile_info;
    uint64_t cores, ub_bytes, capacity;
};

}  // namespace gert
