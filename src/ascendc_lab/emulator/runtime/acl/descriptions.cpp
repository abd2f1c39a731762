#include <vector>

#include "acl/session.h"

using namespace emu::acl;
using emu::say;

struct aclTensorDesc {
    aclDataType type;
    std::vector<int64_t> dims;
    aclFormat format;
};

struct aclDataBuffer {
    void* data;
    size_t bytes;
};

aclTensorDesc* aclCreateTensorDesc(aclDataType dataType, int numDims, const int64_t* dims,
                                   aclFormat format) {
    if (numDims < 0 || (numDims > 0 && !dims)) return nullptr;
    return new aclTensorDesc{dataType, {dims, dims + numDims}, format};
}

void aclDestroyTensorDesc(const aclTensorDesc* desc) { delete desc; }

aclDataType aclGetTensorDescType(const aclTensorDesc* desc) {
    return desc ? desc->type : ACL_DT_UNDEFINED;
}

aclFormat aclGetTensorDescFormat(const aclTensorDesc* desc) {
    return desc ? desc->format : ACL_FORMAT_UNDEFINED;
}

size_t aclGetTensorDescSize(const aclTensorDesc* desc) {
    return aclGetTensorDescElementCount(desc) * aclDataTypeSize(aclGetTensorDescType(desc));
}

size_t aclGetTensorDescElementCount(const aclTensorDesc* desc) {
    if (!desc) return 0;
    size_t count = 1;
    for (const int64_t length : desc->dims) count *= length < 0 ? 0 : length;
    return count;
}

size_t aclGetTensorDescNumDims(const aclTensorDesc* desc) { return desc ? desc->dims.size() : 0; }

aclError aclGetTensorDescDimV2(const aclTensorDesc* desc, size_t index, int64_t* dimSize) {
    EMU_ACL_TRY(need_pointer(__func__, "dimSize", dimSize));
    if (index >= aclGetTensorDescNumDims(desc)) {
        return fail(ACL_ERROR_INVALID_PARAM,
                    say("aclGetTensorDescDimV2: there is no dimension {}.", index));
    }
    *dimSize = desc->dims[index];
    return ACL_SUCCESS;
}

int64_t aclGetTensorDescDim(const aclTensorDesc* desc, size_t index) {
    return index < aclGetTensorDescNumDims(desc) ? desc->dims[index] : -1;
}

aclDataBuffer* aclCreateDataBuffer(void* data, size_t size) {
    return new aclDataBuffer{data, size};
}

aclError aclDestroyDataBuffer(const aclDataBuffer* dataBuffer) {
    EMU_ACL_TRY(need_pointer(__func__, "dataBuffer", dataBuffer));
    delete dataBuffer;
    return ACL_SUCCESS;
}

void* aclGetDataBufferAddr(const aclDataBuffer* dataBuffer) {
    return dataBuffer ? dataBuffer->data : nullptr;
}

size_t aclGetDataBufferSizeV2(const aclDataBuffer* dataBuffer) {
    return dataBuffer ? dataBuffer->bytes : 0;
}
