// The host program behind a launch from Python; exchange.py writes what it reads.
//
// With no argument it prints the kernels' parameter types. Given the exchange file, it launches
// one kernel and stores there the arrays that changed.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "acl/acl.h"
#include "launcher.h"

#ifdef ASCENDC_LAB_EMULATOR
#include "emu/file_memory.h"
#include "emu/launch.h"
#include "emu/pointer_type.h"
#endif

namespace {

struct Header {
    uint64_t kernel, blocks, buffers, arguments;
    uint64_t is_in_place;  // the emulator uses the file as its device memory
    uint64_t finished;
    int64_t error;
    char failed_call[80];
};

struct Buffer {
    uint64_t offset, bytes, skipped_bytes, dtype;
    uint64_t is_empty, must_be_written, changed, cast_dtype;
    char name[72];
};

struct Argument {
    int64_t buffer;  // negative for a value
    uint64_t offset;
};

constexpr size_t chunk_bytes = 256 * 1024;
constexpr uint16_t poison = 0xFFF7;

Header* header;
int exchange_file;

void check(aclError error, const char* call) {
    if (error == ACL_SUCCESS) return;
    header->error = error;
    std::snprintf(header->failed_call, sizeof header->failed_call, "%s", call);
    std::exit(1);
}

#define CHECK(call, ...) check(call(__VA_ARGS__), #call)

char* exchange_at(uint64_t offset) { return reinterpret_cast<char*>(header) + offset; }

void copy_to_device(const Buffer& buffer, char* allocation) {
    static const std::vector<uint16_t> poisoned(chunk_bytes / sizeof poison, poison);
    for (size_t done = 0; done < buffer.bytes; done += chunk_bytes) {
        const size_t bytes = std::min<size_t>(chunk_bytes, buffer.bytes - done);
        const void* from = exchange_at(buffer.offset + done);
        if (buffer.is_empty) from = poisoned.data();
        CHECK(aclrtMemcpy, allocation + buffer.skipped_bytes + done, bytes, from, bytes,
              ACL_MEMCPY_HOST_TO_DEVICE);
    }
}

char* upload(const Buffer& buffer) {
    void* allocation = nullptr;
    const size_t size = std::max<size_t>(buffer.skipped_bytes + buffer.bytes, 1);
    CHECK(aclrtMalloc, &allocation, size, ACL_MEM_MALLOC_HUGE_FIRST);
    if (!header->is_in_place) copy_to_device(buffer, static_cast<char*>(allocation));
#ifdef ASCENDC_LAB_EMULATOR
    // Stores to an array that has values stay private, so that `download` can tell if it changed.
    if (header->is_in_place &&
        !emu::fill_from_file(allocation, exchange_file, buffer.offset, buffer.is_empty)) {
        check(ACL_ERROR_RT_MEMORY_ALLOCATION, "aclrtMalloc");
    }
    emu::describe_array(allocation, buffer.name, static_cast<emu::DType>(buffer.dtype),
                        buffer.must_be_written);
    emu::describe_pointer_type(allocation, static_cast<emu::DType>(buffer.cast_dtype));
    if (buffer.is_empty && !buffer.must_be_written) emu::describe_workspace(allocation);
#endif
    return static_cast<char*>(allocation);
}

void download(Buffer& buffer, const char* allocation) {
    static std::vector<char> chunk(chunk_bytes);
    buffer.changed = buffer.is_empty && buffer.bytes;
    if (buffer.is_empty && header->is_in_place) return;
    for (size_t done = 0; done < buffer.bytes; done += chunk_bytes) {
        const size_t bytes = std::min<size_t>(chunk_bytes, buffer.bytes - done);
        const char* result = allocation + buffer.skipped_bytes + done;
        if (!header->is_in_place) {
            CHECK(aclrtMemcpy, chunk.data(), bytes, result, bytes, ACL_MEMCPY_DEVICE_TO_HOST);
            result = chunk.data();
        }
        char* stored = exchange_at(buffer.offset + done);
        if (buffer.is_empty || std::memcmp(stored, result, bytes) != 0) {
            std::memcpy(stored, result, bytes);
            buffer.changed = 1;
        }
    }
}

void launch() {
    Buffer* buffers = reinterpret_cast<Buffer*>(header + 1);
    const Argument* arguments = reinterpret_cast<Argument*>(buffers + header->buffers);
    aclrtStream stream = nullptr;
    CHECK(aclInit, nullptr);
    CHECK(aclrtSetDevice, 0);
    CHECK(aclrtCreateStream, &stream);

    std::vector<char*> allocations;
    for (size_t i = 0; i < header->buffers; ++i) allocations.push_back(upload(buffers[i]));
    std::vector<void*> values;
    for (size_t i = 0; i < header->arguments; ++i) {
        void* value = exchange_at(arguments[i].offset);
        values.push_back(arguments[i].buffer < 0 ? value : &allocations[arguments[i].buffer]);
    }

    ascendc_lab::lab_kernels[header->kernel]->launch(header->blocks, stream, values.data());
    const aclError status = aclrtSynchronizeStream(stream);
#ifndef ASCENDC_LAB_EMULATOR
    // A device that faulted gives nothing back. The emulator does, for pictures of the mistake.
    check(status, "aclrtSynchronizeStream");
#endif
    // Inputs are freed before outputs are stored, which lowers the peak of memory.
    for (const bool outputs : {false, true}) {
        for (size_t i = 0; i < header->buffers; ++i) {
            if (outputs != (buffers[i].is_empty != 0)) continue;
            // A second run is a profiler's, whose replays spoil the results.
            if (!header->finished) download(buffers[i], allocations[i]);
            CHECK(aclrtFree, allocations[i]);
        }
    }
    check(status, "aclrtSynchronizeStream");
    CHECK(aclrtDestroyStream, stream);
    CHECK(aclrtResetDevice, 0);
    check(aclFinalize(), "aclFinalize");
    header->finished = 1;
}

void describe() {
    std::printf("\n[");
    for (const ascendc_lab::Entry* const* kernel = ascendc_lab::lab_kernels; *kernel; ++kernel) {
        std::printf("[");
        (*kernel)->describe();
        std::printf("null],");
    }
    std::printf("null]\n");
}

}  // namespace

void ascendc_lab::print(const char* format, size_t first, size_t second) {
    std::printf(format, first, second);
}

void ascendc_lab::print_field(const char* name, size_t offset) {
    std::printf("[\"%s\",%zu,", name, offset);
}

int main(int argc, char** argv) {
    if (argc < 2) {
        describe();
        std::fflush(stdout);
        std::_Exit(0);
    }
    exchange_file = std::strcmp(argv[1], "-") == 0 ? STDIN_FILENO : open(argv[1], O_RDWR);
    struct stat status{};
    void* mapping = MAP_FAILED;
    if (fstat(exchange_file, &status) == 0) {
        mapping =
            mmap(nullptr, status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, exchange_file, 0);
    }
    if (mapping == MAP_FAILED) {
        std::perror("mmap");  // Python words the failure, since a device has no catalogue
        return 1;
    }
    header = static_cast<Header*>(mapping);
    launch();
}
