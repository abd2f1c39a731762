// The log lines of host functions.
#include <cstdarg>
#include <cstdlib>

#include "log/log.h"
#include "node.h"

namespace emu::op {
namespace {

bool is_printed(LogLevel level) {
    const char* threshold = getenv("ASCEND_GLOBAL_LOG_LEVEL");
    return static_cast<int>(level) >= (threshold ? atoi(threshold) : 3);
}

void write(Site site, LogLevel level, const char* name, std::string message) {
    while (!message.empty() && message.back() == '\n') message.pop_back();
    if (running_node() && level == LogLevel::Error) {
        running_node()->logged_errors.emplace_back(origin_of(site), message);
    }
    if (!is_printed(level)) return;
    constexpr const char* levels[] = {"DEBUG", "INFO", "WARNING", "ERROR"};
    const char* slash = strrchr(site.file, '/');
    fprintf(stderr, "[%s] OP [%s:%d][%s] %s\n", levels[static_cast<int>(level)],
            slash ? slash + 1 : site.file, site.line, name, message.c_str());
}

}  // namespace

bool is_logged(LogLevel level) { return level == LogLevel::Error || is_printed(level); }

void log(Site site, LogLevel level, LogSource source, const char* format, ...) {
    char buffer[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer, sizeof buffer, format, arguments);
    va_end(arguments);
    write(site, level, source.name, buffer);
}

void log(Site site, LogLevel level, LogSource message) {
    write(site, level, running_node() ? running_node()->name.c_str() : "nil", message.name);
}

void log_invalid(Site site, const Text& what, const Text& lead, LogSource source,
                 std::initializer_list<LogText> details) {
    const std::string leads[] = {"", ": ", lead.plain(), ", "};
    std::string message;
    size_t index = 0;
    for (const LogText& detail : details) {
        message += leads[std::min(index, std::size(leads) - 1)];
        message += index++ ? detail.text : say("invalid {} of {}", what, detail.text).plain();
    }
    write(site, LogLevel::Error, source.name, message);
}

}  // namespace emu::op

std::string Ops::Base::ToString(const gert::Shape& shape) {
    std::string dims;
    for (size_t dim = 0; dim < shape.GetDimNum(); ++dim) {
        emu::op::append_listed(dims, std::to_string(shape[dim]));
    }
    return "[" + dims + "]";
}
