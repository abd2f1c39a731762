// Ties everything the runtime does to the line of the learner's source that asked for it.
#pragma once

namespace emu {

// As the default argument `Site site = {}`, this takes the place of the call.
struct Site {
    struct Here {};

    // The tag keeps a stray 0 or string from converting to a Site.
    constexpr Site(Here = {}, const char* file_name = __builtin_FILE(),
                   int line_number = __builtin_LINE())
        : file(file_name), line(line_number) {}

    const char* file;
    int line;
};

// An API call in the learner's source. Line 0 means that there is none.
struct Origin {
    const char* api = "";
    const char* file = "";
    int line = 0;
};

// Lives for the length of one API call. When calls nest, the outermost one is the origin.
class Call {
public:
    Call(const char* api, Site site);
    ~Call();
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
};

// The call in progress on this core, or else the last one.
const Origin& current_origin();

}  // namespace emu
