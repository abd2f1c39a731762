#include <cstdio>
#include <string>

#include "core/json.h"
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

}  // namespace

Text::Text(const char* literal) : forms_(new Forms{literal, json_string(literal)}) {}

Text::Text(double number) : Text(spell(number)) {}

Text::Text(bool is_signed, unsigned long long bits)
    : Text(is_signed ? std::to_string(static_cast<long long>(bits)) : std::to_string(bits)) {}

Text::Text(const char* pattern, std::initializer_list<Text> arguments) : forms_(new Forms) {
    JsonList json;
    json.add(json_string(pattern));
    std::string_view rest = pattern;
    for (const Text& argument : arguments) {
        json.add(argument.json());
        const size_t hole = rest.find("{}");
        if (hole == rest.npos) continue;
        forms_->plain.append(rest.substr(0, hole)).append(argument.plain());
        rest.remove_prefix(hole + 2);
    }
    forms_->plain.append(rest);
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
