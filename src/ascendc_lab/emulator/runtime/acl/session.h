// What the ACL runtime remembers between calls.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

#include "acl/acl.h"
#include "emu/finding.h"

namespace emu::acl {

struct Context {};

struct Stream {
    const Context* context;
};

struct Event {
    bool recorded = false;
    aclrtStream stream = nullptr;
};

// Handles are the addresses of the objects, so a stale one is found missing.
template <typename T>
class Handles {
public:
    T* add(T object) {
        auto owned = std::make_unique<T>(object);
        return (objects_[owned.get()] = std::move(owned)).get();
    }
    T* find(const void* handle) const {
        const auto found = objects_.find(handle);
        return found == objects_.end() ? nullptr : found->second.get();
    }
    bool remove(const void* handle) { return objects_.erase(handle); }

private:
    std::map<const void*, std::unique_ptr<T>> objects_;
};

struct Session {
    bool initialised = false;
    bool finalised = false;
    int device_users = 0;
    Context* default_context = nullptr;
    Context* current_context = nullptr;
    Handles<Context> contexts;
    Handles<Stream> streams;
    Handles<Event> events;
    std::set<void*> host_memory;
    aclError last_error = ACL_SUCCESS;
    std::string last_message;
};

Session& session();

// Keeps `message` for aclGetRecentErrMsg and returns `code`.
aclError fail(aclError code, const Text& message);

// Each returns ACL_SUCCESS, or fails in the name of `api`.
aclError need_context(const char* api);
aclError need_stream(const char* api, aclrtStream stream);
aclError need_pointer(const char* api, const char* name, const void* pointer);

// Returns the fault of any launch since the last synchronisation.
aclError synchronise(const char* api);

}  // namespace emu::acl

#define EMU_ACL_TRY(call)                                    \
    do {                                                     \
        if (const aclError failure = (call)) return failure; \
    } while (false)
