// What `ascendc-lab op test` links into every test program.
#include <gtest/gtest.h>

#include <fstream>
#include <optional>

#include "data_utils.h"
#include "fake_nodes.h"
#include "infershape_case_executor.h"
#include "tiling_case_executor.h"

namespace {

using namespace emu::op;
using emu::say;

// A missing function must fail the test even when the test expects GRAPH_FAILED.
bool is_registered(const Node& node, bool found, const char* what) {
    if (!found)
        ADD_FAILURE() << say("No {} function is registered for {}", what, node.name).plain();
    return found;
}

ge::graphStatus tile(const gert::TilingContextPara& para, TilingInfo& info) {
    Node node(para.opName_, find_functions(nullptr, para.opName_));
    if (!is_registered(node, node.functions.tiling.call, "tiling")) return ge::GRAPH_FAILED;
    fill(node, para);
    node.platform.vector_cores = static_cast<uint32_t>(para.coreNum_);
    node.platform.ub_bytes = para.ubSize_;
    node.compile_info = para.compileInfo_;
    node.capacity = para.tilingDataSize_;
    const ge::graphStatus status = run_tiling(node);
    info.tilingKey = static_cast<int64_t>(node.key);
    info.workspaceSizes.assign(node.workspaces.begin(), node.workspaces.end());
    info.tilingDataSize = node.tiling_bytes;
    info.tilingData = std::make_unique<uint8_t[]>(node.tiling_bytes);
    memcpy(info.tilingData.get(), node.tiling_words.data(), node.tiling_bytes);
    info.blockNum = node.blocks;
    return status;
}

std::string as_words(const TilingInfo& info, size_t bytes) {
    std::string text;
    for (size_t at = 0; at < bytes; at += 8) {
        int64_t word = 0;
        memcpy(&word, &info.tilingData[at], std::min<size_t>(8, bytes - at));
        text += std::to_string(word) + " ";
    }
    return text;
}

std::string status_name(ge::graphStatus status) {
    if (status == ge::GRAPH_SUCCESS) return "GRAPH_SUCCESS";
    return status == ge::GRAPH_FAILED ? "GRAPH_FAILED" : std::to_string(status);
}

// Reports a difference at the test's own line.
template <typename T>
bool expect(const emu::Text& what, const T& actual, const T& expected, emu::Site site) {
    if (actual == expected) return true;
    ADD_FAILURE_AT(site.file, site.line)
        << say("{} is {}, but the test expects {}", what, testing::PrintToString(actual),
               testing::PrintToString(expected))
               .plain();
    return false;
}

void expect_tiling(const gert::TilingContextPara& para, ge::graphStatus result,
                   std::optional<uint64_t> key, const std::string* data,
                   const std::vector<size_t>& workspaces, emu::Site site) {
    TilingInfo info;
    const ge::graphStatus status = tile(para, info);
    if (!expect(say("The result"), status_name(status), status_name(result), site) || status)
        return;
    if (key) expect<uint64_t>(say("The tiling key"), info.tilingKey, *key, site);
    // The repositories leave out the bytes after the last whole word, and a test may add them.
    const std::string whole_words = as_words(info, info.tilingDataSize / 8 * 8);
    if (data && *data != EMPTY_EXPECT_TILING_DATA && *data != whole_words) {
        expect(say("The tiling data"), as_words(info, info.tilingDataSize), *data, site);
    }
    // As in the repositories, a tiling that asks for no workspace meets any expectation.
    if (info.workspaceSizes.empty()) return;
    expect(say("The list of workspace sizes"),
           std::vector<size_t>(info.workspaceSizes.begin(), info.workspaceSizes.end()), workspaces,
           site);
}

}  // namespace

bool ExecuteTiling(const gert::TilingContextPara& para, TilingInfo& tilingInfo) {
    return tile(para, tilingInfo) == ge::GRAPH_SUCCESS;
}

void ExecuteTestCase(const gert::TilingContextPara& para, ge::graphStatus expectResult,
                     uint64_t expectTilingKey, const std::string& expectTilingData,
                     const std::vector<size_t>& expectWorkspaces, emu::Site site) {
    expect_tiling(para, expectResult, expectTilingKey, &expectTilingData, expectWorkspaces, site);
}

void ExecuteTestCase(const gert::TilingContextPara& para, ge::graphStatus expectResult,
                     uint64_t expectTilingKey, const std::vector<size_t>& expectWorkspaces,
                     emu::Site site) {
    expect_tiling(para, expectResult, expectTilingKey, nullptr, expectWorkspaces, site);
}

void ExecuteTestCaseForEle(const gert::TilingContextPara& para, ge::graphStatus expectResult,
                           bool needCheckTilingKey, uint64_t expectTilingKey,
                           bool needCheckTilingData, const std::string&,
                           const std::vector<size_t>& expectWorkspaces, emu::Site site) {
    if (needCheckTilingData && expectResult == ge::GRAPH_SUCCESS) {
        ADD_FAILURE_AT(site.file, site.line)
            << say("The layout of EleBaseTilingData is not emulated").plain();
    }
    const auto key = needCheckTilingKey ? std::optional(expectTilingKey) : std::nullopt;
    expect_tiling(para, expectResult, key, nullptr, expectWorkspaces, site);
}

void ExecuteTestCase(const gert::InfershapeContextPara& para, ge::graphStatus expectResult,
                     const std::vector<std::vector<int64_t>>& expectOutputShape, emu::Site site) {
    Node node(para.opName_, find_functions(nullptr, para.opName_));
    if (!is_registered(node, node.functions.infer_shape.call, "InferShape")) return;
    fill(node, para);
    // Shapes that the test passed in must not stand in for inferred ones.
    for (auto& tensors : node.outputs) {
        for (auto& tensor : tensors) tensor.GetShape() = {};
    }
    const ge::graphStatus status = run_infer_shape(node);
    if (!expect(say("The result"), status_name(status), status_name(expectResult), site) ||
        status) {
        return;
    }
    std::vector<std::vector<int64_t>> shapes;
    for (const auto& tensors : node.outputs) {
        for (const auto& tensor : tensors) {
            const gert::Shape& shape = tensor.GetOriginShape();
            shapes.emplace_back(&shape[0], &shape[0] + shape.GetDimNum());
        }
    }
    // As in the repositories, only the outputs that the test lists are compared.
    shapes.resize(std::min(shapes.size(), expectOutputShape.size()));
    expect(say("The list of output shapes"), shapes, expectOutputShape, site);
}

bool ReadFile(const std::string& filePath, size_t& fileSize, void* buffer, size_t bufferSize) {
    std::ifstream file(filePath, std::ios::binary | std::ios::ate);
    if (!file || static_cast<size_t>(file.tellg()) > bufferSize) {
        fprintf(stderr, "%s\n",
                say("ReadFile: {} is missing or has over {} bytes", filePath, bufferSize).plain());
        return false;
    }
    fileSize = file.tellg();
    return file.seekg(0).read(static_cast<char*>(buffer), fileSize).good();
}

bool ReadFile(const std::string& filePath, const size_t&, void* buffer, size_t bufferSize) {
    size_t size;
    return ReadFile(filePath, size, buffer, bufferSize);
}

bool WriteFile(const std::string& filePath, const void* buffer, size_t size) {
    std::ofstream file(filePath, std::ios::binary);
    if (file.write(static_cast<const char*>(buffer), size).flush()) return true;
    fprintf(stderr, "%s\n", say("WriteFile: cannot write {}", filePath).plain());
    return false;
}
