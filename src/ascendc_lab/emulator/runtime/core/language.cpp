#include "core/language.h"

#include <strings.h>

#include <map>

#include "core/settings.h"

namespace emu {
namespace {

// One string, since a table of pointers would cost every program its relocations at start-up.
constexpr char kChineseForms[] =
#include "chinese.inc"
    ;

std::map<std::string_view, std::string_view> index_chinese_forms() {
    std::map<std::string_view, std::string_view> forms;
    for (const char* next = kChineseForms; *next;) {
        const std::string_view english = next, chinese = next + english.size() + 1;
        forms.emplace(english, chinese);
        next = chinese.data() + chinese.size() + 1;
    }
    return forms;
}

}  // namespace

std::string_view translated(std::string_view pattern) {
    // Read each time: under PyTorch the runtime lives in a notebook, whose language can change.
    if (strncasecmp(environment_variable("ASCENDC_LAB_LANG").c_str(), "zh", 2) != 0) return pattern;
    static const auto& forms = *new auto(index_chinese_forms());
    const auto found = forms.find(pattern);
    return found == forms.end() ? pattern : found->second;
}

}  // namespace emu
