// Calls LogSigmoidCustom through aclnn on floats from -8 to 8, and checks every result.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl.h"
#include "aclnn_log_sigmoid_custom.h"

#define CHECK(call)                                              \
    if (int status = (call)) {                                   \
        std::fprintf(stderr, "%s returned %d\n", #call, status); \
        std::exit(1);                                            \
    }

const int64_t SHAPE[] = {7, 83};
constexpr size_t LENGTH = 7 * 83;
constexpr size_t BYTES = LENGTH * sizeof(float);

static std::vector<float> LogSigmoid(const std::vector<float>& values, aclrtStream stream)
{
    void *xData = nullptr, *yData = nullptr, *workspace = nullptr;
    CHECK(aclrtMalloc(&xData, BYTES, ACL_MEM_MALLOC_HUGE_FIRST));
    CHECK(aclrtMalloc(&yData, BYTES, ACL_MEM_MALLOC_HUGE_FIRST));
    CHECK(aclrtMemcpy(xData, BYTES, values.data(), BYTES, ACL_MEMCPY_HOST_TO_DEVICE));
    aclTensor* x = aclCreateTensor(SHAPE, 2, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, SHAPE, 2, xData);
    aclTensor* y = aclCreateTensor(SHAPE, 2, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, SHAPE, 2, yData);

    uint64_t workspaceSize = 0;
    aclOpExecutor* executor = nullptr;
    CHECK(aclnnLogSigmoidCustomGetWorkspaceSize(x, y, &workspaceSize, &executor));
    if (workspaceSize > 0) {
        CHECK(aclrtMalloc(&workspace, workspaceSize, ACL_MEM_MALLOC_HUGE_FIRST));
    }
    CHECK(aclnnLogSigmoidCustom(workspace, workspaceSize, executor, stream));
    CHECK(aclrtSynchronizeStream(stream));

    std::vector<float> results(LENGTH);
    CHECK(aclrtMemcpy(results.data(), BYTES, yData, BYTES, ACL_MEMCPY_DEVICE_TO_HOST));
    aclDestroyTensor(x);
    aclDestroyTensor(y);
    for (void* memory : {xData, yData, workspace}) {
        if (memory != nullptr) {
            CHECK(aclrtFree(memory));
        }
    }
    return results;
}

int main()
{
    aclrtStream stream = nullptr;
    CHECK(aclInit(nullptr));
    CHECK(aclrtSetDevice(0));
    CHECK(aclrtCreateStream(&stream));

    std::vector<float> x(LENGTH);
    for (size_t i = 0; i < LENGTH; ++i) {
        x[i] = -8.0f + 16.0f * i / (LENGTH - 1);
    }
    const std::vector<float> y = LogSigmoid(x, stream);
    size_t right = 0;
    for (size_t i = 0; i < LENGTH; ++i) {
        const double expected = -std::log1p(std::exp(-static_cast<double>(x[i])));
        right += std::abs(y[i] - expected) <= 1e-4 + 1e-4 * std::abs(expected);
    }
    std::printf("%zu / %zu\n", right, LENGTH);

    CHECK(aclrtDestroyStream(stream));
    CHECK(aclrtResetDevice(0));
    CHECK(aclFinalize());
    return right == LENGTH ? 0 : 1;
}
