#include "checker/bounds.h"

#include <algorithm>
#include <string_view>

#include "checker/buffer.h"
#include "checker/element_types.h"
#include "checker/layouts.h"
#include "core/allocation.h"
#include "core/chip.h"
#include "core/pointer_sites.h"
#include "core/report.h"

namespace emu {
namespace {

Text api() { return name_of(current_origin()); }

uint64_t elements_in(uint64_t bytes, DType dtype) { return bytes * 8 / bits_of(dtype); }

bool is_scalar(const Access& access) { return std::string_view(access.role) == "index"; }

// Whether DataCopyPad could take the place of the current call.
bool has_exact_form() {
    return std::string_view(current_origin().api) == "DataCopy" && core().has(Memory::UB);
}

bool has_gaps(const Pattern& pattern) {
    return pattern.rows > 1 && pattern.row_stride != pattern.bytes;
}

// Too many rows and too wide a stride end in the same overrun. `room` is what the rows may span.
void blame_rows(Finding& finding, const Access& access, uint64_t room, const Text& if_too_many) {
    const Pattern& pattern = access.pattern;
    const uint64_t fitting = room < pattern.bytes || !pattern.row_stride
                                 ? 0
                                 : (room - pattern.bytes) / pattern.row_stride + 1;
    finding.note(
        say("{} has {} rows of {} bytes, and row 1 starts {} bytes ({} elements) after row 0",
            access.role, pattern.rows, pattern.bytes, pattern.row_stride,
            elements_in(pattern.row_stride, access.tensor.dtype)));
    if (fitting < pattern.rows) finding.note(say("rows that fit: {}", fitting));
    finding.fix(
        say("if that distance is right, {}. If not, the likely cause is row-pitch: check each "
            "stride's unit. DataCopy counts the gap between rows in 32-byte blocks; DataCopyPad "
            "counts it in bytes in GM and in blocks in UB, where every row is padded to 32 bytes",
            if_too_many));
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

Text overrun_fix(const Access& access, int64_t begin, uint64_t size) {
    const uint64_t length = elements_in(size, access.tensor.dtype);
    const bool is_near = begin < 0 ? begin >= -static_cast<int64_t>(size)
                                   : static_cast<uint64_t>(begin) < size + (uint64_t{1} << 30);
    if (is_near && is_scalar(access)) return say("keep the index between 0 and {}", length - 1);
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
    const uint64_t left = elements_in(size - begin, access.tensor.dtype);
    if (has_exact_form() && (size - begin) % kBlockBytes) {
        return say(
            "check the offset, and shorten the last tile to the {} elements that are left; "
            "DataCopyPad moves an exact number of bytes",
            left);
    }
    return say("check the offset, and shorten the last tile to the {} elements that are left",
               left);
}

void report_overrun(const Access& access, const Allocation& allocation) {
    const auto begin = static_cast<int64_t>(access.tensor.address - allocation.address());
    const uint64_t size = allocation.bytes(), extent = access.pattern.extent();
    const bool starts_inside = begin >= 0 && static_cast<uint64_t>(begin) <= size;
    const bool is_in_padding = starts_inside && extent <= round_up(size, kBlockBytes) - begin;
    // This only warns, since released programs whose stray pointer did not crash them must keep
    // running.
    const bool is_tolerated = is_pointer_access(current_origin()) &&
                              allocation.mapping.is_usable(access.tensor.address) &&
                              allocation.mapping.is_usable(access.tensor.address + extent - 1);
    if ((is_in_padding || is_tolerated) && is_repeat("global-out-of-bounds", false)) return;
    if (!is_in_padding) blame_wider_view(access);

    const DType dtype = access.tensor.dtype;
    // A shift, which rounds down for offsets before the array too.
    const auto element = [&](int64_t byte) { return byte >> __builtin_ctzll(bytes_of(dtype)); };
    const int64_t end = begin + static_cast<int64_t>(extent);
    const Text name = describe(allocation);
    const Text message = begin < 0 ? say("{} starts {} bytes before {}", api(), -begin, name)
                         : is_write(access.use)
                             ? say("{} writes {} bytes past the end of {}", api(), end - size, name)
                             : say("{} reads {} bytes past the end of {}", api(), end - size, name);
    Finding finding("global-out-of-bounds", message);
    finding
        .here(element(begin) == element(end - 1)
                  ? say("touches element {}", element(begin))
                  : say("touches elements {} to {}", element(begin), element(end - 1)))
        .note(is_pointer_access(current_origin()) && dtype != allocation.dtype
                  ? say("{} has {} elements of {} bytes", name, element(size), bytes_of(dtype))
                  : say("{} has {} elements of {} ({} bytes)", name, element(size), name_of(dtype),
                        size))
        .fix(overrun_fix(access, begin, size));
    if (is_pointer_access(current_origin()) && allocation.dtype != DType::Other &&
        bits_of(dtype) > bits_of(allocation.dtype) && bits_of(allocation.dtype) > 8) {
        finding.fix(say("{} holds {}: make the pointer a `__gm__ {}*`, or else {}", name,
                        name_of(allocation.dtype), name_of(allocation.dtype),
                        overrun_fix(access, begin, size)));
    }
    if (is_in_padding) {
        finding.note(say("this stays within the last 32-byte block, which aclrtMalloc pads"));
    }
    if (is_in_padding || is_tolerated) return finding.warning();
    if (is_pointer_access(current_origin())) finding.traced();
    if (starts_inside && has_gaps(access.pattern)) {
        blame_rows(finding, access, size - begin,
                   say("shorten the last tile to fewer rows and to the columns that are left"));
    }
    // The spare bytes after an array belong to no other, so an access to them can be allowed.
    const bool can_go_on =
        starts_inside && allocation.mapping.is_usable(access.tensor.address + extent - 1);
    can_go_on ? finding.stop() : finding.fault();
}

// From the access's start to the end of its allocation, rounded up; 0 if it starts outside.
uint64_t room_for(const Access& access, const Allocation& allocation, uint64_t rounding) {
    const uint64_t begin = access.tensor.address - allocation.address(),
                   end = round_up(allocation.bytes(), rounding);
    return begin < end ? end - begin : 0;
}

void check_global(const Access& access) {
    const Allocation* allocation = allocation_of(access.tensor);
    if (!allocation) report_unknown_address(access);
    if (access.pattern.extent() > room_for(access, *allocation, 1))
        report_overrun(access, *allocation);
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
    const RaggedRows* rows =
        tensor.memory == Memory::UB ? ragged_load_around(tensor.address) : nullptr;
    if (rows && (tensor.address - rows->address) % rows->bytes == 0) {
        finding.label(rows->origin, describe(*rows))
            .fix(say("the likely cause is row-pitch: step from row to row by {} elements",
                     elements_in(rows->pitch, tensor.dtype)))
            .fault();
    }
    finding
        .fix(say("start local tensors at multiples of {} elements; only addresses in GM may be "
                 "unaligned",
                 step))
        .fault();
}

void advise_on_buffer(Finding& finding, const Access& access, const Buffer& buffer, uint64_t used) {
    const Tensor& tensor = access.tensor;
    const uint64_t element = bytes_of(tensor.dtype), extent = access.pattern.extent();
    const uint64_t index = elements_in(tensor.address - buffer.address, tensor.dtype);
    const char* declaration = buffer.declared.api;
    const Text enlarge = say("reserve at least {} bytes in {}", used, declaration);
    if (tensor.address >= buffer.address + buffer.bytes) {
        // A tile that fills most of its buffer belongs at the start; small pieces fill it one by
        // one.
        if (extent * 2 > buffer.bytes) {
            finding.fix(
                say("index a local tensor from the start of its own buffer; the core's and the "
                    "tile's offsets apply to GM only"));
        } else {
            finding.fix(
                say("if index {} is meant, make the buffer larger in {}, with room for the largest "
                    "index. If it includes the core's or the tile's offset, leave that out: it "
                    "applies to GM only",
                    index, declaration));
        }
    } else if (has_gaps(access.pattern)) {
        blame_rows(finding, access, buffer.address + buffer.bytes - tensor.address, enlarge);
    } else {
        finding.fix(say("{}, or work on fewer elements at a time", enlarge));
        if (element > 1 && round_up(used / element, kBlockBytes) == buffer.bytes &&
            std::string_view(declaration) == "InitBuffer") {
            finding.fix_unless_written(buffer.declared, "sizeof",
                                       say("reserve at least {} bytes. InitBuffer takes bytes: if "
                                           "its length counts elements, multiply it by sizeof({})",
                                           used, name_of(tensor.dtype)));
        }
    }
}

bool leaves_memory(const Access& access) {
    const uint64_t capacity = capacity_of(access.tensor.memory), begin = access.tensor.address;
    return begin > capacity || access.pattern.extent() > capacity - begin;
}

void check_local(const Access& access) {
    const Tensor& tensor = access.tensor;
    check_alignment(access);
    check_lease(tensor);
    const Buffer* buffer = buffer_of(tensor);
    const uint64_t end = tensor.address + access.pattern.extent();
    const bool leaves_buffer =
        buffer && end > round_up(buffer->address + buffer->bytes, kBlockBytes);
    if (!leaves_memory(access) && !leaves_buffer) return;
    const bool by_pointer = is_pointer_access(current_origin());
    if (by_pointer && is_repeat("local-out-of-bounds", false)) return;

    const Text subject = is_scalar(access) ? api() : say("{} of {}", access.role, api());
    if (!leaves_buffer) {
        Finding finding(
            "local-out-of-bounds",
            say("{} reaches byte {} of {}, which holds {} bytes", subject,
                static_cast<int64_t>(end), name_of(tensor.memory), capacity_of(tensor.memory)));
        finding.fix(is_scalar(access) ? say("keep the index inside the tensor")
                                      : say("use smaller tiles, or place the tensor lower"));
        return by_pointer ? finding.warning() : finding.fault();
    }

    const uint64_t used = end - buffer->address;
    Finding finding("local-out-of-bounds",
                    say("{} needs {} bytes, but its buffer has {}", subject, used, buffer->bytes));
    finding
        .label(buffer->declared,
               say("reserves {} bytes: {} elements of {}", buffer->bytes,
                   elements_in(buffer->bytes, tensor.dtype), name_of(tensor.dtype)))
        .here(say("uses {} elements", elements_in(used, tensor.dtype)));
    advise_on_buffer(finding, access, *buffer, used);
    if (by_pointer) return finding.warning();
    if (leaves_memory(access)) finding.fault();
    buffer->kind == Buffer::Kind::Placed ? finding.warning() : finding.stop();
}

}  // namespace

bool check_pointer_bounds(const Tensor& element, uint64_t bytes, bool stores) {
    const Access access{"index", element, {bytes}, stores ? Use::Write : Use::Read, 1};
    const bool is_tracked = element.memory == Memory::GM
                                ? bytes <= room_for(access, *allocation_of(element), kBlockBytes)
                                : !leaves_memory(access);
    // An access inside memory that the emulator tracks is checked later, with its instruction.
    if (!is_tracked) check_bounds(access);
    return is_tracked;
}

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
        if (end <= begin + 1) return say("byte {} of {}", begin, describe(allocation));
        return say("bytes {} to {} of {}", begin, end - 1, describe(allocation));
    }
    const uint64_t first = begin / bytes_of(dtype),
                   last = round_up(end, bytes_of(dtype)) / bytes_of(dtype);
    return "`" + allocation.name + "[" + std::to_string(first) +
           (last > first + 1 ? ":" + std::to_string(last) : "") + "]`";
}

}  // namespace emu
