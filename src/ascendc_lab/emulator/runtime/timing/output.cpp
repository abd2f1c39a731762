#include "timing/output.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

#include "core/json.h"
#include "core/settings.h"

namespace emu::timing {
namespace {

std::string number(double value) {
    char text[32];
    std::snprintf(text, sizeof text, "%.17g", value);
    return text;
}

// Builds the text of a JSON object.
class Object {
public:
    Object& raw(const char* key, const std::string& json) {
        text_ += (text_.empty() ? "\"" : ",\"") + std::string(key) + "\":" + json;
        return *this;
    }
    Object& text(const char* key, std::string_view value) { return raw(key, json_string(value)); }
    Object& add(const char* key, double value) { return raw(key, number(value)); }
    template <typename T>
    Object& by_pipe(const char* key, const std::array<T, kPipeCount>& values) {
        std::string list;
        for (const T value : values) list += (list.empty() ? "" : ",") + number(value);
        return raw(key, "[" + list + "]");
    }
    void append_to(std::string& list) const { list += (list.empty() ? "" : ",\n") + json(); }
    std::string json() const { return "{" + text_ + "}"; }

private:
    std::string text_;
};

Counters counters_of(const Recording& recording, size_t core, size_t cores) {
    Counters total;
    for (size_t id = core; id < recording.streams.size(); id += cores) {
        const Counters& block = recording.streams[id].counters;
        for (size_t pipe = 0; pipe < kPipeCount; ++pipe) {
            total.instructions[pipe] += block.instructions[pipe];
            total.gm_read_bytes[pipe] += block.gm_read_bytes[pipe];
            total.gm_write_bytes[pipe] += block.gm_write_bytes[pipe];
        }
        total.operations += block.operations;
        total.arithmetic_cycles += block.arithmetic_cycles;
        total.conflict_cycles += block.conflict_cycles;
    }
    return total;
}

Object describe(const CoreTimes& times, const Counters& counters) {
    Object core;
    core.add("start", times.start).add("end", times.end).add("blocks", times.blocks);
    core.by_pipe("busy", times.busy).by_pipe("waiting", times.waiting);
    core.by_pipe("instructions", counters.instructions);
    core.by_pipe("gm_read_bytes", counters.gm_read_bytes);
    core.by_pipe("gm_write_bytes", counters.gm_write_bytes);
    core.add("operations", counters.operations);
    core.add("arithmetic_cycles", counters.arithmetic_cycles);
    core.add("conflict_cycles", counters.conflict_cycles);
    const Traffic& traffic = times.traffic;
    core.add("read_hits", traffic.read_hits).add("read_misses", traffic.read_misses);
    core.add("write_hits", traffic.write_hits).add("write_misses", traffic.write_misses);
    return core.add("hbm_bytes", traffic.hbm_bytes).add("ragged_bytes", traffic.ragged_bytes);
}

Object describe(const Label& label) {
    Object line;
    line.text("op", label.op).text("api", label.api).text("file", label.file);
    line.add("line", label.line).text("pipe", name_of(label.pipe)).add("count", label.count);
    line.text("unit", label.unit).add("gm_bytes", label.gm_bytes).add("elements", label.elements);
    return line.add("cycles", label.cycles).add("conflict_cycles", label.conflict_cycles);
}

void write_file(const std::string& path, const void* data, size_t bytes) {
    std::FILE* file = std::fopen(path.c_str(), "wb");
    const bool written = file && (bytes == 0 || std::fwrite(data, 1, bytes, file) == bytes);
    if ((file && std::fclose(file) != 0) || !written) std::perror(path.c_str());
}

// The first number that no launch has taken, of this program or an earlier one.
std::string unused_stem(const std::string& folder) {
    static int next = 0;
    for (;;) {
        const std::string stem = folder + "/launch_" + std::to_string(next++) + ".model";
        if (access((stem + ".json").c_str(), F_OK) != 0) return stem;
    }
}

}  // namespace

void write_schedule(const LaunchInfo& launch, const Recording& recording,
                    const Schedule& schedule) {
    std::string cores, labels;
    for (size_t core = 0; core < schedule.cores.size(); ++core) {
        describe(schedule.cores[core], counters_of(recording, core, schedule.cores.size()))
            .append_to(cores);
    }
    for (const Label& label : recording.labels) describe(label).append_to(labels);
    Object document;
    document.text("kernel", launch.kernel).text("type", launch.core_type());
    document.text("soc", soc_name()).add("blocks", launch.blocks);
    document.add("cube_cores_per_block", launch.cube_cores_per_block);
    document.add("vector_cores_per_block", launch.vector_cores_per_block);
    document.add("finished", schedule.finished).add("has_all_events", schedule.has_all_events);
    document.raw("cores", "[" + cores + "]").raw("labels", "[" + labels + "]");

    const std::string& folder = settings().profile_folder;
    mkdir(folder.c_str(), 0777);
    const std::string stem = unused_stem(folder), json = document.json();
    write_file(stem + ".events", schedule.events.data(), schedule.events.size() * sizeof(Event));
    write_file(stem + ".json", json.data(), json.size());
}

}  // namespace emu::timing
