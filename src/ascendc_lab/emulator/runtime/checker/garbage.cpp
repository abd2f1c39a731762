#include "checker/garbage.h"

#include <algorithm>
#include <limits>
#include <string_view>
#include <vector>

#include "checker/bounds.h"
#include "checker/buffer.h"
#include "checker/exposure.h"
#include "checker/layouts.h"
#include "checker/origins.h"
#include "core/allocation.h"
#include "core/pointer_sites.h"
#include "core/report.h"

namespace emu {
namespace {

// Where some garbage came from.
struct Trail {
    enum class Source : uint8_t { Unwritten, PastEnd, Filler, Padding, RepeatPadding, Reused };

    enum class Array : uint8_t { Other, Workspace, Output };

    Source source = Source::Unwritten;
    Origin origin;  // first read it, or wrote it as filler
    Text where;     // what that call read, or how much of a row is data
    Origin declared;
    Origin atomic;
    Origin reduction;
    Origin pointer;  // loaded it on its way
    bool only_warns = false;
    Array array = Array::Other;
    std::optional<RaggedRows> rows;     // whose padding it is, or whose copy out read it
    std::optional<MaskedWrite> masked;  // skipped it

    bool same_as(const Trail& other) const {
        return source == other.source && origin == other.origin && reduction == other.reduction &&
               pointer == other.pointer && only_warns == other.only_warns && array == other.array &&
               rows.has_value() == other.rows.has_value() &&
               masked.has_value() == other.masked.has_value();
    }
};

std::vector<Trail>& trails() {
    static auto& all = *new std::vector<Trail>;
    return all;
}

Tag tag_for(const Trail& trail) {
    auto& all = trails();
    size_t index = 0;
    while (index < all.size() && !all[index].same_as(trail)) ++index;
    constexpr size_t kMost = std::numeric_limits<Tag>::max() - kFirstTrail + 1;
    // When all the tags are in use, new garbage is still followed, but a finding can no longer name
    // its source.
    if (index == kMost) return kPartlyWritten;
    if (index == all.size()) all.push_back(trail);
    return static_cast<Tag>(kFirstTrail + index);
}

struct Garbage {
    const Access* access = nullptr;
    uint64_t offset = 0;
    uint64_t run_end = 0;
};

Garbage find_garbage(const Access& access) {
    Garbage found;
    const Place place = place_of(access.tensor);
    access.pattern.for_each_run(place.offset, [&](uint64_t begin, uint64_t end) {
        if (found.access) return;
        if (const auto offset = place.storage.find_garbage(begin, end))
            found = {&access, *offset, end};
    });
    return found;
}

Trail start_trail(const Garbage& garbage) {
    const Access& access = *garbage.access;
    const Tensor& tensor = access.tensor;
    const auto [storage, start] = place_of(tensor);
    const uint64_t element = bytes_of(tensor.dtype);
    const uint64_t begin = start + (garbage.offset - start) / element * element;
    const uint64_t end = storage.find_defined(garbage.offset, garbage.run_end);
    Trail trail;
    trail.origin = current_origin();
    if (tensor.memory == Memory::GM) {
        trail.where = describe(*allocation_of(tensor), garbage.offset, end, tensor.dtype);
        const Allocation& array = *allocation_of(tensor);
        if (garbage.offset >= storage.bytes) {
            trail.source = Trail::Source::PastEnd;
        } else if (array.is_described) {
            // The host has written every other described array.
            trail.array = array.is_output ? Trail::Array::Output : Trail::Array::Workspace;
            // Its floats are NaN, which spoils any result. Its integers may lose a maximum by luck.
            trail.only_warns = tensor.dtype < DType::Half;
        }
        if (access.use == Use::Atomic) trail.atomic = atomic_mode_origin();
    } else {
        const uint64_t first = (begin - start) / element,
                       last = (std::max(end, begin + 1) - 1 - start) / element;
        trail.where = std::string_view(access.role) == "index"
                          ? say("an element of UB")
                          : say("elements {} to {} of {}", first, last, access.role);
        if (const Buffer* buffer = buffer_of(tensor)) trail.declared = buffer->declared;
        const MaskedWrite* masked =
            tensor.memory == Memory::UB ? masked_write_around(garbage.offset) : nullptr;
        if (masked) trail.masked = *masked;
    }
    return trail;
}

Trail trail_of(const Garbage& garbage) {
    const Tag tag = place_of(garbage.access->tensor).storage.tag_at(garbage.offset);
    Trail trail = tag >= kFirstTrail ? trails()[tag - kFirstTrail] : start_trail(garbage);
    // A kernel that holds a raw pointer to this memory may have stored there unseen, as with
    // memcpy.
    const Tensor& tensor = garbage.access->tensor;
    trail.only_warns |= tensor.memory == Memory::GM
                            ? allocation_of(tensor)->was_written_by_pointer
                            : exposed_tensor_at(tensor.memory, garbage.offset) != nullptr;
    return trail;
}

Trail filler_trail(const Instruction& instruction) {
    Trail trail;
    trail.origin = current_origin();
    trail.source = instruction.filler == Filler::Garbage   ? Trail::Source::Filler
                   : instruction.filler == Filler::Padding ? Trail::Source::Padding
                                                           : Trail::Source::RepeatPadding;
    uint64_t valid = 0, padded = 0;
    for (const Access& access : instruction.accesses) {
        (is_write(access.use) ? padded : valid) =
            access.pattern.bytes / bytes_of(access.tensor.dtype);
    }
    trail.where = say("{} elements of data, padded to {}", valid, padded);
    trail.rows = ragged_rows_of(instruction);
    return trail;
}

// Whether a store takes padded rows as they are, which shows that their padding is meant.
bool stores_padded_rows(const Instruction& instruction, const RaggedRows& rows) {
    const Access& dst = instruction.accesses.back();
    return dst.tensor.memory == Memory::GM &&
           (dst.pattern.bytes == rows.pitch ||
            dst.pattern.bytes >= (rows.rows - 1) * rows.pitch + rows.bytes);
}

template <typename Visit>
void for_each_run(const Access& access, Visit visit) {
    const Place place = place_of(access.tensor);
    access.pattern.for_each_run(
        place.offset, [&](uint64_t begin, uint64_t end) { visit(place.storage, begin, end); });
}

Finding& explain_source(Finding& finding, const Trail& trail) {
    using Source = Trail::Source;
    if (trail.source == Source::Reused) {
        return finding.label(trail.origin, say("isReuseSource lets this overwrite its source"));
    }
    if (trail.source == Source::Unwritten) {
        if (trail.masked) {
            finding.label(trail.masked->mask_set, say("the mask is set here"))
                .label(trail.masked->origin,
                       say("this inherits the mask, and writes only {} elements of each repeat",
                           trail.masked->active_lanes));
        }
        if (trail.rows) finding.note(describe(*trail.rows));
        return finding.label(trail.declared, say("a fresh buffer holds garbage"))
            .label(trail.origin, say("reads {}, which nothing has written", trail.where));
    }
    if (trail.source == Source::PastEnd) {
        return finding.label(trail.origin, say("reads {}, which lie past the end", trail.where));
    }
    if (trail.source == Source::Filler) {
        return finding.label(trail.origin, say("leaves part of its output undefined"));
    }
    return finding.label(trail.origin, trail.rows ? describe(*trail.rows) : trail.where);
}

Text fix_for_use(const Trail& trail) {
    if (trail.source == Trail::Source::Reused)
        return say("leave isReuseSource false, or finish with the source before this call");
    if (trail.source == Trail::Source::PastEnd)
        return say(
            "read no further than the array's end, or leave those elements out of the result");
    if (trail.masked)
        return say(
            "set the mask for the elements that {} should write, with SetVectorMask just before it",
            trail.masked->origin.api);
    if (trail.rows) return say("the likely cause is row-pitch: {}", row_pitch_fix(*trail.rows));
    if (trail.array == Trail::Array::Output)
        return say(
            "an output from lab.empty starts undefined: write it before reading it, or pass "
            "np.zeros");
    if (trail.array == Trail::Array::Workspace)
        return say(
            "a workspace starts undefined: write that part first, or clear it with Fill and then "
            "SyncAll");
    return say(
        "write those elements first (copy them in, or Duplicate a value), or leave them out of the "
        "result");
}

bool report_trail(const Trail& trail, const Text& effect, const Origin& effect_origin,
                  bool is_error) {
    const bool is_reduced = trail.reduction.line != 0;
    // Such padding has the values that the API reference promises.
    if (trail.source == Trail::Source::RepeatPadding && !is_reduced) {
        if (trail.rows) report_row_pitch(*trail.rows, effect_origin, effect);
        return trail.rows.has_value();
    }
    // Bytes that an earlier mistake left unwritten are not reported as a second mistake.
    if (has_finding("missing-sync") || has_finding("use-after-free")) return true;

    const bool is_padding = is_reduced && !trail.masked && trail.array == Trail::Array::Other &&
                            trail.source != Trail::Source::Reused;
    const char* kind = trail.atomic.line ? "state-left-on"
                       : is_padding      ? "padding-in-result"
                                         : "uninitialized-read";
    const Origin& blamed = is_padding ? trail.reduction : trail.origin;
    Finding finding(
        kind,
        trail.atomic.line ? say("{} is atomic, so it combines its data with what {} held before",
                                name_of(blamed), trail.where)
        : is_padding      ? say("{} reduces over padding as well as data", blamed.api)
        : trail.source == Trail::Source::Reused
            ? say("the source of {} is used again, but it is undefined after the call", blamed.api)
            : say("{} brings in undefined values", name_of(blamed)));
    explain_source(finding.at(blamed), trail).label(effect_origin, effect);
    if (effect_origin.line == 0) finding.note(effect);
    if (trail.atomic.line) {
        finding.label(trail.atomic, say("atomic mode is switched on here, for every later store"))
            .fix(say("call SetAtomicNone() after the stores that should add; if this one should, "
                     "clear the output first"));
    } else if (is_padding) {
        finding.fix(
            say("pass the number of valid elements, or pad with a neutral value: 0 for a sum, "
                "-inf for a maximum, inf for a minimum"));
    } else {
        finding.fix(fix_for_use(trail));
    }
    if (trail.pointer.line && !(trail.pointer == trail.origin) && !(trail.pointer == effect_origin))
        finding.label(trail.pointer, say("a pointer passes it on here"));
    is_error && !trail.pointer.line && !trail.only_warns ? finding.error() : finding.warning();
    return true;
}

}  // namespace

bool report_garbage(Tag tag, const Text& effect, const Origin& effect_origin, bool is_error) {
    Trail unknown;
    unknown.origin = effect_origin;
    unknown.source = Trail::Source::Filler;
    return report_trail(tag >= kFirstTrail ? trails()[tag - kFirstTrail] : unknown, effect,
                        effect_origin, is_error);
}

void report_decision(Tag tag, const Origin& origin) {
    // A kernel can get right numbers whatever an array held, as when it only tests a flag there.
    // It can also look one entry ahead in a table, and drop what it found after the last one.
    const auto may_be_harmless = [&](const Trail& trail) {
        return trail.array != Trail::Array::Other ||
               (trail.source == Trail::Source::PastEnd && trail.origin == origin);
    };
    const bool is_error = tag < kFirstTrail || !may_be_harmless(trails()[tag - kFirstTrail]);
    report_garbage(tag, say("the scalar unit or an address depends on it here"), origin, is_error);
}

void check_decision(const Access& access) {
    if (const auto tag = garbage_loaded(access)) report_decision(*tag, current_origin());
}

std::optional<Tag> garbage_loaded(const Access& access) {
    const Garbage garbage = find_garbage(access);
    if (!garbage.access) return std::nullopt;
    Trail trail = trail_of(garbage);
    if (trail.source == Trail::Source::RepeatPadding && trail.reduction.line == 0) {
        if (!trail.rows) return std::nullopt;
        trail.only_warns = true;
    }
    if (is_pointer_access(current_origin())) trail.pointer = current_origin();
    return tag_for(trail);
}

Tag run_in_twin(const Instruction& instruction) {
    if (instruction.op == kScalarLoad) return kDefined;  // see scalar_values.h
    Garbage garbage;
    bool writes = false;
    for (const Access& access : instruction.accesses) {
        writes |= is_write(access.use);
        if (access.use == Use::Decide) {
            check_decision(access);
        } else if (is_read(access.use) && !garbage.access) {
            garbage = find_garbage(access);
        }
    }
    if (!writes || (!garbage.access && instruction.filler == Filler::None)) return kDefined;

    Trail trail = garbage.access ? trail_of(garbage) : filler_trail(instruction);
    if (trail.rows && trail.rows->is_load && stores_padded_rows(instruction, *trail.rows))
        trail.rows.reset();
    if (trail.source == Trail::Source::Unwritten && trail.origin == current_origin() &&
        garbage.access->tensor.memory == Memory::UB)
        trail.rows = ragged_rows_of(instruction);
    if (instruction.reduces && trail.reduction.line == 0) trail.reduction = current_origin();
    for (const Access& access : instruction.accesses) {
        for_each_run(access, [](Storage& storage, uint64_t begin, uint64_t end) {
            storage.prepare_twin(begin, end);
        });
    }
    instruction.execute(World(true));
    return tag_for(trail);
}

void spoil(const Tensor& local, uint64_t bytes) {
    Trail trail;
    trail.source = Trail::Source::Reused;
    trail.origin = current_origin();
    trail.only_warns = true;
    const auto [storage, begin] = place_of(local);
    const uint64_t end = std::min(begin + bytes, storage.bytes);
    storage.prepare_twin(begin, end);
    fill_pattern(storage.twin() + begin, end - begin, kTwinGarbage);
    storage.mark_differences(begin, end, tag_for(trail));
}

void mark_results(const Instruction& instruction, Tag tag) {
    for (const Access& access : instruction.accesses) {
        if (!is_write(access.use)) continue;
        for_each_run(access, [&](Storage& storage, uint64_t begin, uint64_t end) {
            tag == kDefined ? storage.mark_defined(begin, end)
                            : storage.mark_differences(begin, end, tag);
        });
    }
}

}  // namespace emu
