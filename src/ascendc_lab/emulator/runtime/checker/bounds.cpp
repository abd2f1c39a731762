#include "checker/bounds.h"

#include <algorithm>

#include "checker/buffer.h"
#include "core/allocation.h"
#include "core/chip.h"

namespace emu {
namespace {

const char* api() { return current_origin().api; }

uint64_t elements_in(uint64_t bytes, DType dtype) { return bytes * 8 / bits_of(dtype); }

bool has_gaps(const Pattern& pattern) {
    return pattern.rows > 1 && pattern.row_stride != pattern.bytes;
}

void blame_row_pitch(Finding& finding, const Access& access) {
    const Pattern& pattern = access.pattern;
    finding.note(
        say("{} has {} rows of {} bytes, and row 1 starts {} bytes ({} elements) after row 0",
            access.role, pattern.rows, pattern.bytes, pattern.row_stride,
            elements_in(pattern.row_stride, access.tensor.dtype)));
    finding.fix(
        say("the likely cause is row-pitch: check each stride's unit. DataCopy counts the gap "
            "between rows in 32-byte blocks; DataCopyPad counts it in bytes in GM and in "
            "blocks in UB, where every row is padded to 32 bytes"));
}

[[noreturn]] void report_unknown_address(const Access& access) {
    const Tensor& tensor = access.tensor;
    if (tensor.anchor == 0) {
        Finding("global-out-of-bounds", say("{} of {} points nowhere", access.role, api()))
            .fix(say("give the tensor its memory first: SetGlobalBuffer for a GlobalTensor, "
                     "AllocTensor, DeQue or Get for a LocalTensor"))
            .fault();
    }
    Finding("global-out-of-bounds",
            say("{} of {} is far outside every device allocation", access.role, api()))
        .fix(
            say("pass memory from aclrtMalloc. If you did, the likely cause is offset-overflow or "
                "tiling-mismatch: compute offsets in 64 bits, and check the order of the arguments "
                "and tiling fields"))
        .fault();
}

Text overrun_fix(int64_t begin, uint64_t size) {
    // An index that wrapped in 32 bits lands before the array, or gigabytes past it.
    if (begin < 0 || static_cast<uint64_t>(begin) >= size + (uint64_t{1} << 30)) {
        return say(
            "the likely cause is offset-overflow: an offset went negative or wrapped in 32 "
            "bits. Compute it in int64_t, widening before you multiply");
    }
    if (static_cast<uint64_t>(begin) >= size) {
        return say(
            "stop the loop where the data ends. If the offsets look right, the likely cause is "
            "tiling-mismatch: check the block count and the order of the arguments and tiling "
            "fields");
    }
    return say(
        "check the offset, and shorten the last tile to the elements that are left; "
        "DataCopyPad moves an exact number of bytes");
}

void check_global(const Access& access) {
    const Allocation* allocation = allocation_of(access.tensor);
    if (!allocation) report_unknown_address(access);
    const auto begin = static_cast<int64_t>(access.tensor.address - allocation->address());
    const uint64_t size = allocation->bytes(), extent = access.pattern.extent();
    const bool starts_inside = begin >= 0 && static_cast<uint64_t>(begin) <= size;
    if (starts_inside && extent <= size - begin) return;

    const DType dtype = access.tensor.dtype;
    // A shift, which rounds down for offsets before the array too.
    const auto element = [&](int64_t byte) { return byte >> __builtin_ctzll(bytes_of(dtype)); };
    const int64_t end = begin + static_cast<int64_t>(extent);
    const Text name = describe(*allocation);
    const Text message = begin < 0 ? say("{} starts {} bytes before {}", api(), -begin, name)
                         : is_write(access.use)
                             ? say("{} writes {} bytes past the end of {}", api(), end - size, name)
                             : say("{} reads {} bytes past the end of {}", api(), end - size, name);
    Finding finding("global-out-of-bounds", message);
    finding.here(say("touches elements {} to {}", element(begin), element(end - 1)))
        .note(
            say("{} has {} elements of {} ({} bytes)", name, element(size), name_of(dtype), size));
    if (starts_inside && extent <= round_up(size, kBlockBytes) - begin) {
        finding.note(say("this stays within the last 32-byte block, which aclrtMalloc pads"));
        return finding.fix(say("use DataCopyPad to move the tail exactly")).warning();
    }
    finding.fix(overrun_fix(begin, size));
    if (starts_inside && has_gaps(access.pattern)) blame_row_pitch(finding, access);
    finding.fault();
}

void check_alignment(const Access& access) {
    const Tensor& tensor = access.tensor;
    const uint64_t alignment = access.alignment ? access.alignment : alignment_of(tensor.memory);
    if (tensor.address % alignment == 0) return;
    Finding finding("local-address-unaligned",
                    say("{} of {} starts at byte {} of {}, which is not a multiple of {}",
                        access.role, api(), tensor.address, name_of(tensor.memory), alignment));
    const Buffer* buffer = buffer_of(tensor);
    const uint64_t step = elements_in(alignment, tensor.dtype);
    if (buffer && buffer->address % alignment == 0) {
        const uint64_t index = elements_in(tensor.address - buffer->address, tensor.dtype);
        finding.here(say("element {} of its buffer; the nearest valid indices are {} and {}", index,
                         index / step * step, round_up(index, step)));
    } else if (buffer) {
        finding.label(buffer->declared, say("its buffer starts at byte {}", buffer->address));
    }
    finding
        .fix(say("start local tensors at multiples of {} elements; only addresses in GM may be "
                 "unaligned",
                 step))
        .fault();
}

void check_local(const Access& access) {
    const Tensor& tensor = access.tensor;
    check_alignment(access);
    check_lease(tensor);
    const Buffer* buffer = buffer_of(tensor);
    const uint64_t end = tensor.address + access.pattern.extent();
    const uint64_t capacity = capacity_of(tensor.memory);
    const bool leaves_memory = end > capacity || end < tensor.address;
    const bool leaves_buffer =
        buffer && end > round_up(buffer->address + buffer->bytes, kBlockBytes);
    if (!leaves_memory && !leaves_buffer) return;
    if (!leaves_buffer) {
        Finding("local-out-of-bounds",
                say("{} of {} reaches byte {} of {}, which holds {} bytes", access.role, api(), end,
                    name_of(tensor.memory), capacity))
            .fix(say("use smaller tiles, or place the tensor lower"))
            .fault();
    }

    const uint64_t used = end - buffer->address, element = bytes_of(tensor.dtype);
    Finding finding("local-out-of-bounds", say("{} of {} needs {} bytes, but its buffer has {}",
                                               access.role, api(), used, buffer->bytes));
    finding
        .label(buffer->declared,
               say("reserves {} bytes: {} elements of {}", buffer->bytes,
                   elements_in(buffer->bytes, tensor.dtype), name_of(tensor.dtype)))
        .here(say("uses {} elements", elements_in(used, tensor.dtype)))
        .fix(say("reserve at least {} bytes, or work on fewer elements at a time", used));
    if (tensor.address >= buffer->address + buffer->bytes) {
        finding.fix(
            say("index a local tensor from the start of its own buffer; the core's and the tile's "
                "offsets apply to GM only"));
    } else if (element > 1 && round_up(used / element, kBlockBytes) == buffer->bytes) {
        finding.fix(say("InitBuffer takes bytes, not elements: multiply the length by sizeof({})",
                        name_of(tensor.dtype)));
    } else if (has_gaps(access.pattern)) {
        blame_row_pitch(finding, access);
    }
    if (buffer->kind == Buffer::Kind::Placed && !leaves_memory) return finding.warning();
    finding.fault();
}

}  // namespace

void check_bounds(const Access& access) {
    access.tensor.memory == Memory::GM ? check_global(access) : check_local(access);
}

Text describe(const Allocation& allocation) {
    if (!allocation.name.empty()) return "`" + allocation.name + "`";
    return say("an allocation of {} bytes", allocation.bytes());
}

Text describe(const Allocation& allocation, uint64_t begin, uint64_t end, DType seen_as) {
    const DType dtype = allocation.dtype != DType::Other ? allocation.dtype : seen_as;
    if (dtype == DType::Other || allocation.name.empty()) {
        return say("bytes {} to {} of {}", begin, end - 1, describe(allocation));
    }
    const uint64_t first = begin / bytes_of(dtype),
                   last = round_up(end, bytes_of(dtype)) / bytes_of(dtype);
    return "`" + allocation.name + "[" + std::to_string(first) +
           (last > first + 1 ? ":" + std::to_string(last) : "") + "]`";
}

}  // namespace emu
