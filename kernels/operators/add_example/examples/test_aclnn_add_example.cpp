// Calls AddExample through aclnn's two phases and checks the sums.
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl.h"
#include "aclnn_add_example.h"

#define CHECK(call)                                              \
    if (int status = (call)) {                                   \
        std::fprintf(stderr, "%s returned %d\n", #call, status); \
        std::exit(1);                                            \
    }

const int64_t SHAPE[] = {8, 2048};
constexpr size_t LENGTH = 8 * 2048;
constexpr size_t BYTES = LENGTH * sizeof(float);

struct DeviceTensor {
    explicit DeviceTensor(const std::vector<float>& values)
    {
        CHECK(aclrtMalloc(&data, BYTES, ACL_MEM_MALLOC_HUGE_FIRST));
        CHECK(aclrtMemcpy(data, BYTES, values.data(), BYTES, ACL_MEMCPY_HOST_TO_DEVICE));
        tensor = aclCreateTensor(SHAPE, 2, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, SHAPE, 2, data);
    }
    ~DeviceTensor()
    {
        aclDestroyTensor(tensor);
        aclrtFree(data);
    }

    void* data;
    aclTensor* tensor;
};

static size_t CountWrongSums(aclrtStream stream)
{
    std::vector<float> left(LENGTH), right(LENGTH), sums(LENGTH);
    for (size_t i = 0; i < LENGTH; ++i) {
        left[i] = i % 101;
        right[i] = i % 37;
    }
    DeviceTensor x(left), y(right), z(sums);

    // Phase one runs the tiling function; phase two launches the kernel.
    uint64_t workspaceSize = 0;
    aclOpExecutor* executor = nullptr;
    CHECK(aclnnAddExampleGetWorkspaceSize(x.tensor, y.tensor, z.tensor, &workspaceSize, &executor));
    void* workspace = nullptr;
    if (workspaceSize > 0) {
        CHECK(aclrtMalloc(&workspace, workspaceSize, ACL_MEM_MALLOC_HUGE_FIRST));
    }
    CHECK(aclnnAddExample(workspace, workspaceSize, executor, stream));
    CHECK(aclrtSynchronizeStream(stream));
    if (workspace != nullptr) {
        CHECK(aclrtFree(workspace));
    }

    CHECK(aclrtMemcpy(sums.data(), BYTES, z.data, BYTES, ACL_MEMCPY_DEVICE_TO_HOST));
    size_t wrong = 0;
    for (size_t i = 0; i < LENGTH; ++i) {
        wrong += sums[i] != i % 101 + i % 37;
    }
    return wrong;
}

int main()
{
    aclrtStream stream = nullptr;
    CHECK(aclInit(nullptr));
    CHECK(aclrtSetDevice(0));
    CHECK(aclrtCreateStream(&stream));
    const size_t wrong = CountWrongSums(stream);
    std::printf("%zu of %zu sums are right\n", LENGTH - wrong, LENGTH);
    CHECK(aclrtDestroyStream(stream));
    CHECK(aclrtResetDevice(0));
    CHECK(aclFinalize());
    return wrong == 0 ? 0 : 1;
}
