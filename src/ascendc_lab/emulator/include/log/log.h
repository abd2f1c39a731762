// Logging and checks for host code.
//
// Lines go to stderr from the level in ASCEND_GLOBAL_LOG_LEVEL: 0 debug, 1 info, 2 warning, and
// by default 3, error. An error also becomes the reason shown when the function then fails.
#pragma once

#include <string>

#include "emu/finding.h"
#include "exe_graph/runtime/contexts.h"
#include "graph/utils/type_utils.h"
#include "log/invalid_arguments.h"

namespace emu::op {

enum class LogLevel { Debug, Info, Warning, Error };

// Who writes a line: a context, or an operator's name.
struct LogSource {
    LogSource(const char* text) : name(text ? text : "nil") {}
    LogSource(const std::string& text) : name(text.c_str()) {}
    LogSource(const ge::AscendString& text) : name(text.GetString()) {}
    LogSource(const gert::ExtendedKernelContext* context)
        : name(context ? context->GetNodeName() : "nil") {}

    const char* name;
};

struct LogText {
    LogText(const char* given) : text(given ? given : "nil") {}
    LogText(std::string given) : text(std::move(given)) {}
    template <typename T, std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>, int> = 0>
    LogText(T number) : text(std::to_string(number)) {}

    std::string text;
};

bool is_logged(LogLevel level);
__attribute__((format(printf, 4, 5))) void log(Site site, LogLevel level, LogSource source,
                                               const char* format, ...);
void log(Site site, LogLevel level, LogSource message);
// `details` are a parameter's name, what it has, and then, after `lead`, what is wrong with that.
void log_invalid(Site site, const Text& what, const Text& lead, LogSource source,
                 std::initializer_list<LogText> details);

}  // namespace emu::op

namespace Ops::Base {

// Such as "[8, 2048]".
std::string ToString(const gert::Shape& shape);
inline std::string ToString(ge::DataType type) {
    return ge::TypeUtils::DataTypeToSerialString(type);
}
inline std::string ToString(ge::Format format) { return ge::GetFormatName(format); }

template <typename Source>
std::string GetOpInfo(const Source& source) {
    return emu::op::LogSource(source).name;
}

}  // namespace Ops::Base

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

// As in CANN, the values of a line that is not logged are not worked out.
#define EMU_LOG(level, ...)                                            \
    (::emu::op::is_logged(::emu::op::LogLevel::level)                  \
         ? ::emu::op::log({}, ::emu::op::LogLevel::level, __VA_ARGS__) \
         : void())
#define OP_LOGD(source, ...) EMU_LOG(Debug, source, ##__VA_ARGS__)
#define OP_LOGI(source, ...) EMU_LOG(Info, source, ##__VA_ARGS__)
#define OP_LOGW(source, ...) EMU_LOG(Warning, source, ##__VA_ARGS__)
/// Logs an error. A format and values follow, as for printf.
/// @param source The context, or the operator's name.
#define OP_LOGE(source, ...) EMU_LOG(Error, source, ##__VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT(source, ...) EMU_LOG(Error, source, ##__VA_ARGS__)

/// Logs and acts when something is wrong.
/// @param condition True when something is wrong.
/// @param log Such as a call of OP_LOGE.
/// @param action Such as `return ge::GRAPH_FAILED`.
#define OP_CHECK_IF(condition, log, action) \
    do {                                    \
        if (condition) {                    \
            log;                            \
            action;                         \
        }                                   \
    } while (false)
/// Logs an error and returns GRAPH_FAILED if a pointer is null.
/// @param context The function's context.
/// @param pointer The pointer to test.
#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer)                                \
    OP_CHECK_IF((pointer) == nullptr,                                               \
                OP_LOGE(context, "%s", ::emu::say("{} is null", #pointer).plain()), \
                return ge::GRAPH_FAILED)
