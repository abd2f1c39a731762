#include "core/json.h"

#include <cstdio>

namespace emu {

std::string json_string(std::string_view text) {
    std::string quoted = "\"";
    for (const char letter : text) {
        if (letter == '"' || letter == '\\' || static_cast<unsigned char>(letter) < ' ') {
            char escaped[8];
            std::snprintf(escaped, sizeof(escaped), "\\u%04x", letter);
            quoted += escaped;
        } else {
            quoted += letter;
        }
    }
    return quoted + '"';
}

JsonObject& JsonObject::raw(const char* key, std::string_view json) {
    text_ += text_.empty() ? "" : ",";
    text_.append(json_string(key)).append(":").append(json);
    return *this;
}

JsonList& JsonList::add(std::string_view json) {
    text_.append(text_.empty() ? "" : ",").append(json);
    return *this;
}

}  // namespace emu
