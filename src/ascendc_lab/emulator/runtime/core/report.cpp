#include "core/report.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <set>
#include <utility>
#include <vector>

#include "core/core.h"
#include "core/device_log.h"
#include "core/json.h"
#include "core/observer.h"
#include "core/pointer_sites.h"
#include "core/scheduler.h"
#include "core/settings.h"
#include "core/stack.h"
#include "emu/field.h"
#include "emu/finding.h"

namespace emu {

struct Finding::Details {
    const char* kind;
    Text message;
    Origin origin;
    Text fix;
    std::string conditional_fix = "null";
    std::vector<Text> remarks_here;
    std::vector<std::pair<Origin, Text>> labels;
    std::vector<Text> notes;
    std::string stack = "[]";
    bool is_grave = false;  // an error, were it not excused
    bool is_error = false;
    std::string first_core;
    std::set<uint32_t> cores;
};

namespace {

// Past this many, further mistakes are most likely echoes of the first.
constexpr size_t kMostFindingsPerLaunch = 12;

struct Findings {
    std::vector<Finding::Details> pending;
    std::set<std::string> written;
    std::string error_text;
    bool is_past_fault = false;
};

Findings& findings() {
    static Findings& all = *new Findings;
    return all;
}

bool is_allowed(const char* kind) {
    return settings().allowed_kinds.find("," + std::string(kind) + ",") != std::string::npos;
}

bool involves_pointer(const Finding::Details& finding) {
    const auto is_pointer = [](const auto& label) { return is_pointer_access(label.first); };
    return is_pointer_access(finding.origin) ||
           std::any_of(finding.labels.begin(), finding.labels.end(), is_pointer);
}

std::string as_json(const Finding::Details& finding) {
    JsonList remarks, labels, notes;
    for (const Text& remark : finding.remarks_here) remarks.add(remark.json());
    for (const auto& [origin, remark] : finding.labels) {
        if (origin.line == 0) continue;
        labels.add(JsonObject()
                       .text("file", origin.file)
                       .number("line", origin.line)
                       .raw("text", remark.json())
                       .str());
    }
    for (const Text& note : finding.notes) notes.add(note.json());
    return JsonObject()
        .text("record", "finding")
        .text("kind", finding.kind)
        .text("severity", finding.is_error ? "error" : "warning")
        .text("file", finding.origin.file)
        .number("line", finding.origin.line)
        .raw("message", finding.message.json())
        .raw("fix", finding.fix.json())
        .raw("fix_unless_written", finding.conditional_fix)
        .raw("remarks", remarks.str())
        .raw("labels", labels.str())
        .raw("notes", notes.str())
        .raw("stack", finding.stack)
        .str();
}

std::string as_text(const Finding::Details& finding) {
    const auto place = [](const Origin& origin) {
        return origin.file + (":" + std::to_string(origin.line));
    };
    const auto aside = [](const Text& title, const Text& remark) {
        return std::string("  = ") + title.plain() + ": " + remark.plain() + "\n";
    };
    std::string text = (finding.is_error ? say("error") : say("warning")).plain();
    text.append("[")
        .append(finding.kind)
        .append("]: ")
        .append(finding.message.plain())
        .append("\n");
    if (finding.origin.line) text += " --> " + place(finding.origin) + "\n";
    auto labels = finding.labels;
    for (const Text& remark : finding.remarks_here) labels.emplace_back(finding.origin, remark);
    for (const auto& [origin, remark] : labels) {
        if (origin.line) text += "  " + place(origin) + ": " + remark.plain() + "\n";
    }
    if (involves_pointer(finding))
        text += aside(say("note"), say("a pointer access is shown at the last call before it"));
    for (const Text& note : finding.notes) text += aside(say("note"), note);
    if (*finding.fix.plain()) text += aside(say("fix"), finding.fix);
    return text;
}

void write(Finding::Details& finding) {
    if (finding.cores.size() == 1) finding.notes.push_back(say("on {}", finding.first_core));
    if (finding.cores.size() > 1) {
        finding.notes.push_back(
            say("on {} cores, first on {}", finding.cores.size(), finding.first_core));
    }
    const std::string json = as_json(finding);
    constexpr size_t kMostErrorText = 8192;
    if (finding.is_error && findings().error_text.size() < kMostErrorText)
        findings().error_text += as_text(finding);
    // A program that launches in a loop would repeat itself.
    if (!findings().written.insert(json).second) return;
    if (finding.is_error) log_device_error(as_text(finding));
    if (!settings().report_path.empty()) return write_record(json);
    std::fputs(as_text(finding).c_str(), stderr);
}

Finding::Details* pending_at(const char* kind, const Origin& origin) {
    for (Finding::Details& earlier : findings().pending) {
        if (earlier.origin.line == origin.line && !std::strcmp(earlier.kind, kind) &&
            !std::strcmp(earlier.origin.file, origin.file)) {
            return &earlier;
        }
    }
    return nullptr;
}

void count_core(Finding::Details& finding) {
    if (!in_kernel()) return;
    if (finding.cores.empty()) finding.first_core = core().name();
    finding.cores.insert(core().id);
}

void collect(const Finding::Details& finding, bool is_last) {
    if (findings().is_past_fault && !is_last) return;  // it could only be an echo of that fault
    if (launch_in_progress()) {
        for (const auto& observer : observers()) observer->finding(finding.kind, finding.origin);
    }
    auto& pending = findings().pending;
    Finding::Details* kept = pending_at(finding.kind, finding.origin);
    if (kept && finding.is_grave + finding.is_error > kept->is_grave + kept->is_error)
        *kept = finding;
    if (!kept) {
        const bool must_be_heard = is_last || (finding.is_error && !has_error());
        if (pending.size() >= kMostFindingsPerLaunch && !must_be_heard) return;
        kept = &pending.emplace_back(finding);
    }
    count_core(*kept);
    if (!launch_in_progress()) flush_findings();
}

}  // namespace

Finding::Finding(const char* kind, const Text& message) : details_(new Details) {
    details_->kind = kind;
    details_->message = message;
    details_->origin = current_origin();
}

Finding::~Finding() { delete details_; }

Finding& Finding::at(const Origin& origin) {
    details_->origin = origin;
    return *this;
}

Finding& Finding::traced() {
    details_->stack = stack_json();
    return *this;
}

Finding& Finding::here(const Text& remark) {
    details_->remarks_here.push_back(remark);
    return *this;
}

Finding& Finding::label(const Origin& origin, const Text& remark) {
    details_->labels.emplace_back(origin, remark);
    return *this;
}

Finding& Finding::note(const Text& note) {
    details_->notes.push_back(note);
    return *this;
}

Finding& Finding::fix(const Text& fix) {
    details_->fix = fix;
    return *this;
}

Finding& Finding::fix_unless_written(const Origin& origin, const char* word, const Text& fix) {
    details_->conditional_fix = JsonObject()
                                    .text("file", origin.file)
                                    .number("line", origin.line)
                                    .text("word", word)
                                    .raw("fix", fix.json())
                                    .str();
    return *this;
}

void Finding::warning() { collect(*details_, false); }

void Finding::error() {
    details_->is_grave = true;
    details_->is_error = !is_allowed(details_->kind);
    collect(*details_, false);
}

void Finding::error_unless_by_pointer() {
    details_->is_grave = true;
    involves_pointer(*details_) ? warning() : error();
}

void Finding::stop() {
    if (is_allowed(details_->kind)) return error();
    // A device does not notice an overrun inside UB, so what the kernel prints next still shows.
    if (!keeps_device_log() || std::strcmp(details_->kind, "local-out-of-bounds")) fault();
    error();
    findings().is_past_fault = true;
}

void Finding::fault() {
    if (in_kernel()) {
        for (const auto& observer : observers()) observer->before_fault(core());
    }
    if (is_allowed(details_->kind))
        note(say("this kind is allowed, but here the run cannot go on"));
    details_->is_grave = details_->is_error = true;
    collect(*details_, true);
    if (in_kernel()) abandon_launch();
    flush_findings();
    std::fflush(nullptr);
    std::_Exit(EXIT_FAILURE);
}

void unsupported(const Text& what) {
    Finding("unsupported", say("the emulator does not support {}", what))
        .fix(say("use another API or mode, or run this on a device; docs/api-support.md lists what "
                 "is emulated"))
        .fault();
}

void invalid_argument(const Text& message, const Text& fix) {
    Finding("invalid-argument", message).fix(fix).fault();
}

uint64_t fit_field(const char* field, int64_t value, int bits) {
    const uint64_t largest = bits >= 64 ? ~uint64_t{0} : (uint64_t{1} << bits) - 1;
    const uint64_t received = static_cast<uint64_t>(value) & largest;
    if (received == static_cast<uint64_t>(value)) return received;
    Finding("field-overflow", say("{} of {} is {}, but its field holds 0 to {}", field,
                                  current_origin().api, value, largest))
        .here(say("the hardware receives {}", received))
        .fix(say("split the work into several calls, each with {} at most {}", field, largest))
        .stop();
    return received;
}

bool is_past_fault() { return findings().is_past_fault; }

void flush_findings() {
    const bool has_failed = has_error();
    findings().is_past_fault = false;
    auto all = std::exchange(findings().pending, {});
    for (const bool errors : {true, false}) {
        for (Finding::Details& finding : all) {
            if (finding.is_error == errors) write(finding);
        }
    }
    if (has_failed) exit_if_asked();
}

bool has_finding(const char* kind) {
    for (const Finding::Details& finding : findings().pending) {
        if (finding.is_error && !std::strcmp(finding.kind, kind)) return true;
    }
    return false;
}

bool is_repeat(const char* kind, bool is_grave) {
    Finding::Details* earlier = pending_at(kind, current_origin());
    if (!earlier || (is_grave && !earlier->is_grave)) return false;
    // Keep the graver finding: the earlier one may have been only a warning because a raw pointer
    // had a part in it.
    if (is_grave && !earlier->is_error && !is_pointer_access(current_origin())) return false;
    count_core(*earlier);
    return true;
}

bool has_error() {
    for (const Finding::Details& finding : findings().pending) {
        if (finding.is_error) return true;
    }
    return false;
}

std::string take_error_text() { return std::exchange(findings().error_text, {}); }

void write_record(const std::string& json) {
    if (settings().report_path.empty()) return;
    static const int file =
        open(settings().report_path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    const std::string line = json + '\n';
    for (size_t done = 0; done < line.size();) {
        const ssize_t count = ::write(file, line.data() + done, line.size() - done);
        if (count < 0) {
            // Stop here, since going on would let a faulty kernel pass for a clean one.
            std::perror(say("the emulator cannot write its report").plain());
            std::_Exit(EXIT_FAILURE);
        }
        done += count;
    }
}

}  // namespace emu
