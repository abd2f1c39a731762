#include "kernels.h"

#include <dlfcn.h>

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
    const std::string path = info.dli_fname;
    return path.substr(0, path.rfind('/') + 1) + "../../";
}

[[noreturn]] void not_found(const std::string& reason) {
    throw Failure{acl::fail(ACLNN_ERR_INNER_FIND_KERNEL_ERROR, reason)};
}

// The package's script explains a failure on stderr, and prints the path of what it built.
std::string build(const std::string& package, const std::string& variant) {
    const std::string command =
        "sh " + shell_word(package + "op_impl/build_kernel.sh") + " " + shell_word(variant);
    fflush(stdout);
    FILE* output = popen(command.c_str(), "r");
    if (!output) not_found("aclnn: could not start the kernel's build.");
    std::string path;
    for (int letter; (letter = fgetc(output)) != EOF;) path += static_cast<char>(letter);
    if (pclose(output) != 0) not_found("aclnn: there is no kernel for this call; see stderr.");
    return path;
}

}  // namespace

KernelLauncher find_kernel(const void* library, const std::string& variant) {
    static std::map<std::pair<const void*, std::string>, KernelLauncher> loaded;
    KernelLauncher& launcher = loaded[{library, variant}];
    if (launcher) return launcher;
    void* kernel = dlopen(build(package_folder(library), variant).c_str(), RTLD_LAZY);
    if (!kernel) not_found(dlerror());
    return launcher = reinterpret_cast<KernelLauncher>(dlsym(kernel, "emu_launch_operator"));
}

}  // namespace emu::op
