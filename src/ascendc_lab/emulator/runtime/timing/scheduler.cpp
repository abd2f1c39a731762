// Every pipe runs ahead as far as it can alone. Only bursts to and from global memory compete, so
// only they go through a queue ordered by time.
#include "timing/scheduler.h"

#include <algorithm>
#include <functional>
#include <queue>
#include <unordered_map>

namespace emu::timing {
namespace {

using Kind = Step::Kind;

constexpr size_t kQueueDepth = 32;
constexpr size_t kEventLimit = 2'000'000;
constexpr double kNotYet = -1;

struct PipeState {
    struct Slot {
        const Step* step = nullptr;
        double time = 0;  // when it was issued; once it has left the queue, when it left
    };

    std::array<Slot, kQueueDepth> queue;
    uint64_t head = 0, tail = 0;
    double free = 0;          // when it can start another instruction
    double done = 0;          // when all that it started has finished
    double earliest_end = 0;  // of the next instruction
    double earliest_bar = 0;  // before this, the next instruction is drawn as stalled
    double last_bar = 0;      // where the bar of the last instruction starts
    double transfer_start = kNotYet;
    Channel channel;

    Slot& front() { return queue[head % kQueueDepth]; }
    bool is_empty() const { return head == tail; }
};

struct CoreState {
    size_t stream = 0;
    std::deque<Step>::const_iterator next, end;
    bool in_block = false;
    bool keeps_events = false;
    size_t issue_event = SIZE_MAX;
    std::array<PipeState, kPipeCount> pipes;

    PipeState& pipe(Pipe name) { return pipes[static_cast<size_t>(name)]; }
};

class Scheduler {
public:
    explicit Scheduler(Recording& recording)
        : recording_(recording),
          cores_(std::min<size_t>(recording.streams.size(),
                                  recording.resident_blocks * recording.cores_per_block)),
          memory_(cores_.size()),
          signals_(recording.signal_count, kNotYet),
          signalled_bars_(recording.has_overlapped_waits ? recording.signal_count : 0) {
        result_.cores.resize(cores_.size());
        choose_cores_to_trace();
    }

    Schedule run() {
        for (size_t core = cores_.size(); core--;) {
            cores_[core].stream = core;
            awake_.push_back(core);
        }
        for (;;) {
            while (!awake_.empty()) {
                const size_t core = awake_.back();
                awake_.pop_back();
                advance(core);
            }
            if (bursts_.empty()) break;
            const auto [time, place] = bursts_.top();
            bursts_.pop();
            move_burst(place / kPipeCount, static_cast<Pipe>(place % kPipeCount), time);
        }
        for (const CoreState& core : cores_) {
            result_.finished &= core.stream >= recording_.streams.size();
        }
        return std::move(result_);
    }

private:
    using Due = std::pair<double, size_t>;  // a time, and core * kPipeCount + pipe
    enum class Bar { Work, Stall };

    // A long launch keeps the timeline of its first cores only.
    void choose_cores_to_trace() {
        size_t steps = 0;
        for (size_t core = 0; core < cores_.size(); ++core) {
            for (size_t id = core; id < recording_.streams.size(); id += cores_.size()) {
                steps += recording_.streams[id].steps.size();
            }
            cores_[core].keeps_events = core < recording_.cores_per_block || steps <= kEventLimit;
            result_.has_all_events &= cores_[core].keeps_events;
        }
    }

    void advance(size_t core) {
        for (bool moved = true; moved;) {
            moved = false;
            while (issue_next(core)) moved = true;
            for (int pipe = 1; pipe < kPipeCount; ++pipe) {
                while (start_next(core, static_cast<Pipe>(pipe))) moved = true;
            }
        }
    }

    // The scalar unit's next move; false when it has to wait.
    bool issue_next(size_t id) {
        CoreState& core = cores_[id];
        if (!core.in_block) return begin_block(id);
        if (core.next == core.end) return end_block(id);
        const Step& step = *core.next;
        PipeState& scalar = core.pipe(Pipe::S);
        if (step.kind == Kind::Drain) {
            if (!drain(id, step.label)) return false;
        } else if (step.pipe == Pipe::S) {
            if (!perform(id, step, scalar.free)) return false;
        } else {
            PipeState& pipe = core.pipe(step.pipe);
            if (pipe.tail - pipe.head == kQueueDepth) return false;
            PipeState::Slot& slot = pipe.queue[pipe.tail++ % kQueueDepth];
            scalar.free = std::max(scalar.free, slot.time);
            slot = {&step, scalar.free + step.issue};
        }
        spend_on_issue(id, step.issue);
        ++core.next;
        return true;
    }

    bool begin_block(size_t id) {
        CoreState& core = cores_[id];
        if (core.stream >= recording_.streams.size()) return false;
        const Stream& stream = recording_.streams[core.stream];
        CoreTimes& times = result_.cores[id];
        const double start = std::max(times.end, stream.block * dispatch_);
        if (times.blocks++ == 0) times.start = start;
        const double end = start + (times.blocks == 1 ? first_start_up_ : later_start_up_);
        ++recording_.labels[kStartUpLabel].count;
        recording_.labels[kStartUpLabel].cycles += end - start;
        occupy(id, Pipe::S, kStartUpLabel, start, end, end);
        core.next = stream.steps.begin(), core.end = stream.steps.end();
        return core.in_block = true;
    }

    bool end_block(size_t id) {
        CoreState& core = cores_[id];
        for (const PipeState& pipe : core.pipes) {
            if (!pipe.is_empty()) return false;
        }
        result_.cores[id].end = all_done(core);
        core.stream += cores_.size();
        core.in_block = false;
        return true;
    }

    static double all_done(const CoreState& core) {
        double done = 0;
        for (const PipeState& pipe : core.pipes) done = std::max({done, pipe.done, pipe.free});
        return done;
    }

    bool drain(size_t id, uint32_t label) {
        CoreState& core = cores_[id];
        for (const PipeState& pipe : core.pipes) {
            if (!pipe.is_empty()) return false;
        }
        wait(id, Pipe::S, label, core.pipe(Pipe::S).free, all_done(core));
        return true;
    }

    bool start_next(size_t id, Pipe name) {
        PipeState& pipe = cores_[id].pipe(name);
        if (pipe.is_empty() || pipe.transfer_start != kNotYet) return false;
        PipeState::Slot& slot = pipe.front();
        const double start = std::max(slot.time, pipe.free);
        if (!perform(id, *slot.step, start)) return false;
        slot.time = start;
        ++pipe.head;
        return true;
    }

    // False when the step cannot be timed yet.
    bool perform(size_t id, const Step& step, double start) {
        PipeState& pipe = cores_[id].pipe(step.pipe);
        switch (step.kind) {
            case Kind::Work: {
                const double free = std::max(start + step.cycles, pipe.earliest_end);
                occupy(id, step.pipe, step.label, start, free, free + step.latency);
                return true;
            }
            case Kind::Transfer:
                pipe.transfer_start = start;
                bursts_.emplace(start, id * kPipeCount + static_cast<size_t>(step.pipe));
                return false;
            case Kind::Signal:
                if (!signalled_bars_.empty()) signalled_bars_[step.index] = pipe.last_bar;
                raise(step.index, std::max(start, pipe.done));
                return true;
            case Kind::Await:
            case Kind::AwaitEnd:
                return await(id, step, start);
            default:
                pipe.free = std::max(start, pipe.done);
                return true;
        }
    }

    void raise(uint64_t signal, double time) {
        signals_[signal] = time;
        if (sleepers_.empty()) return;
        const auto [first, last] = sleepers_.equal_range(signal);
        for (auto sleeper = first; sleeper != last; ++sleeper) awake_.push_back(sleeper->second);
        sleepers_.erase(first, last);
    }

    bool await(size_t id, const Step& step, double start) {
        if (signals_[step.index] == kNotYet) {
            if (!step.crosses_cores) return false;
            const auto [first, last] = sleepers_.equal_range(step.index);
            if (std::none_of(first, last, [&](const auto& entry) { return entry.second == id; })) {
                sleepers_.emplace(step.index, id);
            }
            return false;
        }
        const double time = signals_[step.index] + (step.crosses_cores ? cross_core_latency_ : 0);
        if (step.kind == Kind::AwaitEnd) {
            PipeState& pipe = cores_[id].pipe(step.pipe);
            pipe.earliest_end = std::max(pipe.earliest_end, time);
            pipe.earliest_bar = std::max(pipe.earliest_bar, signalled_bars_[step.index]);
        } else {
            wait(id, step.pipe, step.label, start, time);
        }
        return true;
    }

    void move_burst(size_t id, Pipe name, double now) {
        PipeState& pipe = cores_[id].pipe(name);
        PipeState::Slot& slot = pipe.front();
        const Burst burst = memory_.move_burst(id, recording_.transfers[slot.step->index], now,
                                               pipe.channel, result_.cores[id].traffic);
        pipe.earliest_end = std::max(pipe.earliest_end, burst.done);
        if (!burst.is_last) {
            return (void)bursts_.emplace(burst.next, id * kPipeCount + static_cast<size_t>(name));
        }
        occupy(id, name, slot.step->label, pipe.transfer_start, burst.next, pipe.earliest_end);
        slot.time = pipe.transfer_start;
        pipe.transfer_start = kNotYet;
        ++pipe.head;
        awake_.push_back(id);
    }

    // Instructions overlap inside a pipe; each is charged the time by which it extends its work.
    void occupy(size_t id, Pipe name, uint32_t label, double start, double free, double done) {
        PipeState& pipe = cores_[id].pipe(name);
        start = std::max(start, pipe.done);
        pipe.free = free;
        if (done <= start) return;
        pipe.done = done;
        result_.cores[id].busy[static_cast<size_t>(name)] += done - start;
        // Scalar steps are merged across lines, so the recorder has charged their labels.
        if (name != Pipe::S) recording_.labels[label].cycles += done - start;
        pipe.last_bar = std::clamp(pipe.earliest_bar, start, done);
        if (start < pipe.last_bar) keep(id, name, label, start, pipe.last_bar, Bar::Stall);
        keep(id, name, label, pipe.last_bar, done, Bar::Work);
    }

    void wait(size_t id, Pipe name, uint32_t label, double start, double until) {
        PipeState& pipe = cores_[id].pipe(name);
        pipe.free = std::max(start, until);
        start = std::max(start, pipe.done);
        if (until <= start) return;
        result_.cores[id].waiting[static_cast<size_t>(name)] += until - start;
        keep(id, name, label, start, until, Bar::Stall);
    }

    void spend_on_issue(size_t id, double cycles) {
        if (cycles == 0) return;
        CoreState& core = cores_[id];
        PipeState& scalar = core.pipe(Pipe::S);
        const double start = scalar.free;
        scalar.done = scalar.free += cycles;
        result_.cores[id].busy[static_cast<size_t>(Pipe::S)] += cycles;
        if (core.issue_event != SIZE_MAX && result_.events[core.issue_event].end == start) {
            result_.events[core.issue_event].end = scalar.done;
        } else if (keep(id, Pipe::S, kIssueLabel, start, scalar.done, Bar::Work)) {
            core.issue_event = result_.events.size() - 1;
        }
    }

    // False when the timeline has no room for it.
    bool keep(size_t id, Pipe pipe, uint32_t label, double start, double end, Bar bar) {
        if (!cores_[id].keeps_events) return false;
        if (result_.events.size() >= kEventLimit) return result_.has_all_events = false;
        result_.events.push_back(
            {start, end, label, static_cast<uint16_t>(id), pipe, bar == Bar::Stall});
        return true;
    }

    Recording& recording_;
    std::vector<CoreState> cores_;
    MemorySystem memory_;
    std::vector<double> signals_;
    std::vector<double> signalled_bars_;  // by signal: the last_bar of its pipe
    std::unordered_multimap<uint64_t, size_t> sleepers_;
    std::vector<size_t> awake_;
    std::priority_queue<Due, std::vector<Due>, std::greater<>> bursts_;
    Schedule result_;

    const double cycles_per_us_ = chip_fact("clock_mhz");
    const double dispatch_ = constant("launch.dispatch_us") * cycles_per_us_;
    const double first_start_up_ = constant("launch.first_start_up_cycles");
    const double later_start_up_ = constant("launch.later_start_up_cycles");
    const double cross_core_latency_ = constant("scalar.cross_core_latency");
};

}  // namespace

Schedule schedule(Recording& recording) { return Scheduler(recording).run(); }

}  // namespace emu::timing
