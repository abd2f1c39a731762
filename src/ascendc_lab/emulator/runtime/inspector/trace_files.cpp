#include "inspector/trace_files.h"

#include <algorithm>
#include <cstdlib>

namespace emu::inspector {
namespace {

constexpr size_t kBufferBytes = 1 << 18;

// Going on would pass a part of the launch off as the whole.
[[noreturn]] void give_up() {
    std::perror(say("the emulator cannot write the trace").plain());
    std::_Exit(EXIT_FAILURE);
}

}  // namespace

File::File(const std::string& path) {
    if (path.empty()) return;
    file_.reset(std::fopen(path.c_str(), "wb"));
    if (!file_) give_up();
    buffer_.reset(new char[kBufferBytes]);
    std::setvbuf(file_.get(), buffer_.get(), _IOFBF, kBufferBytes);
}

void File::Close::operator()(std::FILE* file) const {
    if (std::fclose(file) != 0) give_up();
}

void File::write(const void* data, size_t bytes) {
    if (file_ && std::fwrite(data, 1, bytes, file_.get()) != bytes) give_up();
}

void File::write_line(const std::string& text) { write((text + '\n').data(), text.size() + 1); }

void Values::append(const uint8_t* data, uint64_t bytes) {
    const uint64_t from = std::max(size_, begin_), to = std::min(size_ + bytes, end_);
    if (from < to) file_.write(data + (from - size_), to - from);
    size_ += bytes;
}

}  // namespace emu::inspector
