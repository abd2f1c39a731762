// The origins of loads and stores through raw pointers.
//
// Only the address of such code is known here. The report gets a "site" record with its stack, and
// the origin's file is "pointer:N", which Python turns into the line. Without a report, the origin
// is the core's last API call.
#pragma once

#include "emu/call.h"
#include "emu/finding.h"

namespace emu {

inline constexpr char kPointerLoad[] = "pointer load";
inline constexpr char kPointerStore[] = "pointer store";

inline bool is_pointer_access(const Origin& origin) {
    return origin.api == kPointerLoad || origin.api == kPointerStore;
}

// What a message calls the origin: an API's name, or a pointer access in words.
Text name_of(const Origin& origin);

// For the access that the calling kernel is about to make. Call it once for each place in the code.
Origin new_pointer_site(bool stores);

}  // namespace emu
