#include "checker/scalar_cache.h"

#include <map>
#include <set>

#include "checker/bounds.h"
#include "core/allocation.h"
#include "core/pointer_sites.h"
#include "core/report.h"
#include "core/sync.h"

namespace emu {
namespace {

struct Line {
    uint32_t core;
    uint32_t step;
    Origin origin;
    uint64_t stored_bytes;  // one bit a byte
    bool is_dirty;
};

struct Lines : State {
    std::map<uint64_t, Line> by_address;
    std::pair<const uint64_t, Line>* last_stored = nullptr;
    // A line can hold the flags of several cores, so each keeps its own signal.
    std::map<uint64_t, std::map<uint32_t, Signal>> published;
};

struct CoreCache : State {
    std::set<uint64_t> dirty;
    uint64_t cleaned_begin = 0, cleaned_end = 0;
};

uint64_t line_of(uint64_t address) { return address / kCacheLineBytes * kCacheLineBytes; }

uint64_t byte_mask(uint64_t line, uint64_t begin, uint64_t end) {
    const uint64_t from = begin > line ? begin - line : 0;
    const uint64_t count = std::min(end - line, kCacheLineBytes) - from;
    return (count == kCacheLineBytes ? ~uint64_t{0} : (uint64_t{1} << count) - 1) << from;
}

Text describe_line(const Access& access, uint64_t line) {
    const Allocation& allocation = *allocation_of(access.tensor);
    const uint64_t begin = line - allocation.address();
    return describe(allocation, begin, std::min(begin + kCacheLineBytes, allocation.bytes()),
                    access.tensor.dtype);
}

void note_store(const Access& access, uint64_t start) {
    Core& self = core();
    const uint64_t address = access.tensor.address;
    const uint64_t mask = byte_mask(start, address, address + access.pattern.bytes);
    auto& lines = launch_state<Lines>();
    if (!lines.last_stored || lines.last_stored->first != start) {
        lines.last_stored = &*lines.by_address.try_emplace(lines.by_address.end(), start,
                                                           Line{self.id, 0, {}, 0, false});
    }
    Line& line = lines.last_stored->second;
    const bool is_shared = line.core != self.id &&
                           (line.is_dirty || !self.clocks[0].covers(line.core, Pipe::S, line.step));
    // Stores to the very same bytes are core-overlap.
    if (is_shared && !(line.stored_bytes & mask) && !is_repeat("cache-line-shared", true)) {
        const std::string other = launch_info().core_name(line.core);
        Finding("cache-line-shared", say("{} and {} store scalars into one 64-byte cache line, {}",
                                         other, self.name(), describe_line(access, start)))
            .label(line.origin, say("{} writes here", other))
            .here(say("{} writes here", self.name()))
            .note(say("each core writes back its own copy of the whole line, which undoes the "
                      "other's store"))
            .fix(say("give each core one range that starts at a multiple of {} elements, or copy "
                     "the results out of UB with DataCopyPad",
                     kCacheLineBytes / bytes_of(access.tensor.dtype)))
            .error_unless_by_pointer();
    }
    const bool continues = line.core == self.id && line.is_dirty;
    if (!continues) {
        auto& dirty = self.state<CoreCache>().dirty;
        dirty.insert(dirty.end(), start);
    }
    line = {self.id, self.steps[0], current_origin(), (continues ? line.stored_bytes : 0) | mask,
            true};
}

void report_stale(const Access& access, uint64_t start, const Line& line) {
    if (is_repeat("missing-sync", true)) return;
    Finding("missing-sync", say("{} may miss a scalar store to {} that is still in the cache of {}",
                                name_of(current_origin()), describe_line(access, start),
                                launch_info().core_name(line.core)))
        .label(line.origin, say("this store stays in the scalar cache"))
        .here(say("this goes to GM itself"))
        .fix(line.core == core().id || core().clocks[0].covers(line.core, Pipe::S, line.step)
                 ? say("call DataCacheCleanAndInvalid after the store")
                 : say("call DataCacheCleanAndInvalid after the store, and put SyncAll between the "
                       "two; to add up the cores' results, copy them out under SetAtomicAdd "
                       "instead"))
        .error_unless_by_pointer();
}

}  // namespace

bool check_scalar_cache(const Instruction& instruction, const Access& access) {
    if (instruction.op == kScalarStore) {
        const uint64_t begin = access.tensor.address, end = begin + access.pattern.bytes;
        for (uint64_t line = line_of(begin); line < end; line += kCacheLineBytes)
            note_store(access, line);
        return true;
    }
    const auto& lines = launch_state<Lines>().by_address;
    if (lines.empty() || access.use == Use::Poll || !allocation_of(access.tensor)->was_written)
        return true;
    bool is_clean = true;
    access.pattern.for_each_run(access.tensor.address, [&](uint64_t begin, uint64_t end) {
        for (auto next = lines.lower_bound(line_of(begin));
             is_clean && next != lines.end() && next->first < end; ++next) {
            const auto& [start, line] = *next;
            const bool sees_own_cache = line.core == core().id && instruction.pipe == Pipe::S;
            if (!line.is_dirty || sees_own_cache ||
                !(line.stored_bytes & byte_mask(start, begin, end)))
                continue;
            report_stale(access, start, line);
            is_clean = false;
        }
    });
    return is_clean;
}

void clean_scalar_cache(uint64_t begin, uint64_t end) {
    auto& cache = core().state<CoreCache>();
    cache.cleaned_begin = line_of(begin);
    cache.cleaned_end = end;
    for (auto next = cache.dirty.lower_bound(line_of(begin));
         next != cache.dirty.end() && *next < end; next = cache.dirty.erase(next)) {
        Line& line = launch_state<Lines>().by_address.at(*next);
        if (line.core == core().id) line.is_dirty = false;
        publish(*next, Pipe::S);
    }
}

bool was_just_invalidated(uint64_t address) {
    const auto& cache = core().state<CoreCache>();
    return address >= cache.cleaned_begin && address < cache.cleaned_end;
}

void publish(uint64_t address, Pipe pipe) {
    launch_state<Lines>().published[line_of(address)][core().id] = signal(pipe);
}

void acquire(uint64_t address) {
    const auto& published = launch_state<Lines>().published;
    const auto found = published.find(line_of(address));
    if (found == published.end()) return;
    for (const auto& [publisher, sent] : found->second) {
        if (publisher != core().id) await(Pipe::S, sent);
    }
}

}  // namespace emu
