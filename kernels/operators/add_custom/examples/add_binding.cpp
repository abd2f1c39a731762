// A Python module whose `add` calls aclnnAddCustom on NumPy arrays of float16 or float32.
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include "acl/acl.h"
#include "aclnn_add_custom.h"

namespace py = pybind11;

static void Check(int status)
{
    if (status != ACL_SUCCESS) {
        throw std::runtime_error("ACL error " + std::to_string(status));
    }
}

struct DeviceMemory {
    explicit DeviceMemory(size_t bytes)
    {
        if (bytes > 0) {
            Check(aclrtMalloc(&data, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
        }
    }
    ~DeviceMemory()
    {
        if (data != nullptr) {
            aclrtFree(data);
        }
    }

    void* data = nullptr;
};

struct DeviceTensor : DeviceMemory {
    explicit DeviceTensor(const py::array& array) : DeviceMemory(array.nbytes())
    {
        const char type = array.dtype().char_();
        if ((type != 'e' && type != 'f') || !(array.flags() & py::array::c_style)) {
            throw py::type_error("expected a contiguous array of float16 or float32");
        }
        const std::vector<int64_t> shape(array.shape(), array.shape() + array.ndim());
        Check(aclrtMemcpy(data, array.nbytes(), array.data(), array.nbytes(), ACL_MEMCPY_HOST_TO_DEVICE));
        tensor = aclCreateTensor(shape.data(), shape.size(), type == 'e' ? ACL_FLOAT16 : ACL_FLOAT, nullptr, 0,
                                 ACL_FORMAT_ND, shape.data(), shape.size(), data);
    }
    ~DeviceTensor() { aclDestroyTensor(tensor); }

    aclTensor* tensor;
};

static py::array Add(const py::array& left, const py::array& right)
{
    py::array sums(left.dtype(), std::vector<py::ssize_t>(left.shape(), left.shape() + left.ndim()));
    DeviceTensor x(left), y(right), z(sums);

    uint64_t workspaceSize = 0;
    aclOpExecutor* executor = nullptr;
    Check(aclnnAddCustomGetWorkspaceSize(x.tensor, y.tensor, z.tensor, &workspaceSize, &executor));
    DeviceMemory workspace(workspaceSize);
    Check(aclnnAddCustom(workspace.data, workspaceSize, executor, nullptr));  // the default stream
    Check(aclrtSynchronizeStream(nullptr));

    Check(aclrtMemcpy(sums.mutable_data(), sums.nbytes(), z.data, sums.nbytes(), ACL_MEMCPY_DEVICE_TO_HOST));
    return sums;
}

PYBIND11_MODULE(add_binding, m)
{
    aclInit(nullptr);  // it fails, harmlessly, if another module came first
    Check(aclrtSetDevice(0));
    m.def("add", &Add);
}
