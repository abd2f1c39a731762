// Builds the messages that explain a mistake.
#pragma once

#include <initializer_list>
#include <type_traits>

#include "emu/call.h"

namespace emu {

// A piece of a message. It keeps its pattern and arguments apart, so that it can be translated.
class Text {
public:
    Text(const char* literal = "");  // a name, shown as it is in every language
    Text(double number);
    template <typename T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
    Text(T number)
        : Text(number < T{1}, static_cast<unsigned long long>(static_cast<long long>(number))) {}
    template <typename String, typename = decltype(&String::c_str)>
    Text(const String& literal) : Text(literal.c_str()) {}
    Text(const char* pattern, std::initializer_list<Text> arguments);
    Text(const Text& other);
    Text& operator=(const Text& other);
    ~Text();

    const char* plain() const;  // in the learner's language
    const char* json() const;

private:
    Text(bool is_signed, unsigned long long bits);

    struct Forms;
    Forms* forms_;
};

// `pattern` is a string literal in English, with one {} for each argument. Marking it as rare
// spares the compiler a fifth of its work on the checker.
template <typename... Arguments>
[[gnu::cold, gnu::noinline]] Text say(const char* pattern, const Arguments&... arguments) {
    return Text(pattern, {Text(arguments)...});
}

// Reported at the current call unless `at` says otherwise. A launch gives one finding for each
// kind and line, however many cores and iterations repeat it.
class Finding {
public:
    [[gnu::cold]] Finding(const char* kind, const Text& message);
    ~Finding();
    Finding(const Finding&) = delete;
    Finding& operator=(const Finding&) = delete;

    Finding& at(const Origin& origin);
    // Moves the finding to the learner's line that is running, where the stack shows it.
    Finding& traced();
    Finding& here(const Text& remark);
    Finding& label(const Origin& origin, const Text& remark);
    Finding& note(const Text& note);
    Finding& fix(const Text& fix);
    // Takes the place of that fix unless the learner's line at `origin` has the identifier `word`.
    Finding& fix_unless_written(const Origin& origin, const char* word, const Text& fix);

    // An error counts as a warning if its kind is allowed.
    void warning();
    void error();  // the kernel runs on
    // Only warns if a raw pointer has a part in it, since such kernels must keep running.
    void error_unless_by_pointer();
    void stop();                // a fault, unless its kind is allowed
    [[noreturn]] void fault();  // an error that ends the launch

    struct Details;

private:
    Details* details_;
};

// Ends the launch over an API, mode or value that a device has and the emulator lacks.
[[noreturn]] void unsupported(const Text& what);

// Ends the launch over an argument that the API reference forbids.
[[noreturn]] void invalid_argument(const Text& message, const Text& fix);

}  // namespace emu
