#include "kernels.h"

#include <dlfcn.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <map>

#include "acl/session.h"
#include "aclnn/aclnn_base.h"
#include "registry.h"

namespace emu::op {
namespace {

std::string shell_word(const std::string& text) {
    std::string word = "'";
    for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
    return word + "'";
}

std::string package_folder(const void* library) {
    Dl_info info;
    dladdr(library, &info);
    // A package that is offered as a library is loaded through a link.
    char real[PATH_MAX];
    const std::string path = realpath(info.dli_fname, real) ? real : info.dli_fname;
    return path.substr(0, path.rfind('/') + 1) + "../../";
}

[[noreturn]] void not_found(const Text& reason) {
    throw Failure{acl::fail(ACLNN_ERR_INNER_FIND_KERNEL_ERROR, reason)};
}

// A confined program is given its kernels, a line for the variant and a line for the path. It
// exits to ask for another; see operators/calling/callers.py.
std::string given_kernel(const std::string& given, const std::string& variant) {
    const size_t found = given.find(variant + "\n");
    if (found == std::string::npos) {
        fprintf(stderr, "\nneeds the kernel %s\n", variant.c_str());
        std::_Exit(1);
    }
    const size_t start = found + variant.size() + 1;
    return given.substr(start, given.find('\n', start) - start);
}

// The package's script explains a failure on stderr, and prints the path of what it built.
std::string build(const std::string& package, const std::string& variant) {
    const std::string command =
        "sh " + shell_word(package + "op_impl/build_kernel.sh") + " " + shell_word(variant);
    fflush(stdout);
    FILE* output = popen(command.c_str(), "r");
    if (!output) not_found(say("aclnn: could not start the kernel's build."));
    std::string path;
    for (int letter; (letter = fgetc(output)) != EOF;) path += static_cast<char>(letter);
    if (pclose(output) != 0) not_found(say("aclnn: there is no kernel for this call; see stderr."));
    return path;
}

}  // namespace

KernelLauncher find_kernel(const void* library, const std::string& variant) {
    static std::map<std::pair<const void*, std::string>, KernelLauncher> loaded;
    KernelLauncher& launcher = loaded[{library, variant}];
    if (launcher) return launcher;
    const char* given = getenv("ASCENDC_LAB_KERNELS");
    const std::string path =
        given ? given_kernel(given, variant) : build(package_folder(library), variant);
    void* kernel = dlopen(path.c_str(), RTLD_LAZY);
    if (!kernel) not_found(dlerror());
    return launcher = reinterpret_cast<KernelLauncher>(dlsym(kernel, "emu_launch_operator"));
}

}  // namespace emu::op
