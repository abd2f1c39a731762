// JSON output.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace emu {

// `text` as a JSON string, with its quotes.
std::string json_string(std::string_view text);

class JsonObject {
public:
    JsonObject& raw(const char* key, std::string_view json);
    JsonObject& text(const char* key, std::string_view value) {
        return raw(key, json_string(value));
    }
    JsonObject& number(const char* key, uint64_t value) { return raw(key, std::to_string(value)); }
    JsonObject& flag(const char* key, bool value) { return raw(key, value ? "true" : "false"); }
    std::string str() const { return "{" + text_ + "}"; }

private:
    std::string text_;
};

class JsonList {
public:
    JsonList& add(std::string_view json);
    std::string str() const { return "[" + text_ + "]"; }

private:
    std::string text_;
};

}  // namespace emu
