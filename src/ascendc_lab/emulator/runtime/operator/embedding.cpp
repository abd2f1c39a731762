#include "operator/embedding.h"

#include <deque>

#include "acl/session.h"
#include "core/device.h"
#include "core/launch.h"
#include "core/report.h"

namespace emu {

void* allocate_embedded(size_t bytes) {
    void* pointer = allocate_device(bytes);
    if (pointer) mark_host_written(pointer, bytes);
    return pointer;
}

void free_embedded(void* pointer) {
    constexpr size_t kMostKept = 16;
    static auto& kept = *new std::deque<void*>;
    kept.push_back(pointer);
    if (kept.size() <= kMostKept) return;
    free_device(kept.front());
    kept.pop_front();
}

void open_device() {
    if (!acl::session().current_context) aclrtSetDevice(0);
}

const char* take_launch_failure() {
    static std::string text;
    const int status = take_launch_status();
    text = take_error_text();
    if (text.empty() && status) text = say("the launch failed with ACL error {}", status).plain();
    return text.empty() ? nullptr : text.c_str();
}

}  // namespace emu
