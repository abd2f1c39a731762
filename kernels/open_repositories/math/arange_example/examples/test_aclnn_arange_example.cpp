// Asks ArangeExample for 1, 1.5, 2, ... through aclnn, and checks the values.
#include <cstdio>
#include <cstdlib>

#include "acl/acl.h"
#include "aclnn_arange_example.h"

#define CHECK(call)                                              \
    if (int status = (call)) {                                   \
        std::fprintf(stderr, "%s returned %d\n", #call, status); \
        std::exit(1);                                            \
    }

int main()
{
    aclrtStream stream = nullptr;
    CHECK(aclInit(nullptr));
    CHECK(aclrtSetDevice(0));
    CHECK(aclrtCreateStream(&stream));

    constexpr double start = 1.0, step = 0.5;
    constexpr int64_t count = 6;
    float values[count];
    void* data = nullptr;
    CHECK(aclrtMalloc(&data, sizeof(values), ACL_MEM_MALLOC_HUGE_FIRST));
    aclTensor* out = aclCreateTensor(&count, 1, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, &count, 1, data);

    uint64_t workspaceSize = 0;
    aclOpExecutor* executor = nullptr;
    CHECK(aclnnArangeExampleGetWorkspaceSize(start, step, count, out, &workspaceSize, &executor));
    void* workspace = nullptr;
    if (workspaceSize > 0) {
        CHECK(aclrtMalloc(&workspace, workspaceSize, ACL_MEM_MALLOC_HUGE_FIRST));
    }
    CHECK(aclnnArangeExample(workspace, workspaceSize, executor, stream));
    CHECK(aclrtSynchronizeStream(stream));

    CHECK(aclrtMemcpy(values, sizeof(values), data, sizeof(values), ACL_MEMCPY_DEVICE_TO_HOST));
    int wrong = 0;
    for (int i = 0; i < count; ++i) {
        std::printf("y[%d] = %g\n", i, values[i]);
        wrong += values[i] != start + i * step;
    }

    aclDestroyTensor(out);
    CHECK(aclrtFree(data));
    if (workspace != nullptr) {
        CHECK(aclrtFree(workspace));
    }
    CHECK(aclrtDestroyStream(stream));
    CHECK(aclrtResetDevice(0));
    CHECK(aclFinalize());
    return wrong == 0 ? 0 : 1;
}
