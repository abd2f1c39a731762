// Short ids for the API calls that the checker remembers.
#pragma once

#include <cstdint>

#include "emu/call.h"

namespace emu {

using OriginId = uint32_t;

OriginId intern(const Origin& origin);
const Origin& origin_of(OriginId id);

inline bool operator==(const Origin& one, const Origin& other) {
    return one.line == other.line && one.api == other.api && one.file == other.file;
}

}  // namespace emu
