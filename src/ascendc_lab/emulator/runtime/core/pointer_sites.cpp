#include "core/pointer_sites.h"

#include <deque>
#include <string>

#include "core/json.h"
#include "core/report.h"
#include "core/settings.h"
#include "core/stack.h"

namespace emu {

Text name_of(const Origin& origin) {
    if (!is_pointer_access(origin)) return origin.api;
    return origin.api == kPointerLoad ? say("pointer load") : say("pointer store");
}

Origin new_pointer_site(bool stores) {
    const char* api = stores ? kPointerStore : kPointerLoad;
    const Origin& last_call = current_origin();
    if (settings().report_path.empty()) return {api, last_call.file, last_call.line};
    static auto& names = *new std::deque<std::string>;
    const std::string& name = names.emplace_back("pointer:" + std::to_string(names.size()));
    write_record(JsonObject()
                     .text("record", "site")
                     .text("name", name)
                     .text("file", last_call.file)
                     .number("line", last_call.line)
                     .raw("stack", stack_json())
                     .str());
    return {api, name.c_str(), 1};
}

}  // namespace emu
