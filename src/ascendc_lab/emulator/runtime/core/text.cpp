#include <cstdio>
#include <string>

#include "core/json.h"
#include "core/language.h"
#include "emu/finding.h"

namespace emu {

struct Text::Forms {
    std::string plain;
    std::string json;
};

namespace {

std::string spell(double number) {
    char digits[32];
    std::snprintf(digits, sizeof(digits), "%g", number);
    return digits;
}

// A translation may take the arguments in another order, as {1} and {0}.
std::string filled(std::string_view pattern, std::initializer_list<Text> arguments) {
    std::string text;
    size_t next = 0;
    while (!pattern.empty()) {
        const bool is_numbered = pattern.size() > 2 && pattern[0] == '{' && pattern[2] == '}';
        const bool is_field = is_numbered || pattern.substr(0, 2) == "{}";
        const size_t index = is_numbered ? pattern[1] - '0' : next;
        if (is_field && index < arguments.size()) {
            text += arguments.begin()[index].plain();
            pattern.remove_prefix(is_numbered ? 3 : 2);
            ++next;
        } else {
            text += pattern[0];
            pattern.remove_prefix(1);
        }
    }
    return text;
}

}  // namespace

Text::Text(const char* literal) : forms_(new Forms{literal, json_string(literal)}) {}

Text::Text(double number) : Text(spell(number)) {}

Text::Text(bool is_signed, unsigned long long bits)
    : Text(is_signed ? std::to_string(static_cast<long long>(bits)) : std::to_string(bits)) {}

Text::Text(const char* pattern, std::initializer_list<Text> arguments) : forms_(new Forms) {
    JsonList json;
    json.add(json_string(pattern));
    for (const Text& argument : arguments) json.add(argument.json());
    forms_->plain = filled(translated(pattern), arguments);
    forms_->json = json.str();
}

Text::Text(const Text& other) : forms_(new Forms(*other.forms_)) {}

Text& Text::operator=(const Text& other) {
    *forms_ = *other.forms_;
    return *this;
}

Text::~Text() { delete forms_; }

const char* Text::plain() const { return forms_->plain.c_str(); }

const char* Text::json() const { return forms_->json.c_str(); }

}  // namespace emu
