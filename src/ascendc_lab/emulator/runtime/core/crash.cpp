// Turns a crash, or the parent's request to stop, into a finding at the line that was running.
#include <signal.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "checker/bounds.h"
#include "core/allocation.h"
#include "core/division.h"
#include "core/report.h"
#include "core/scheduler.h"

namespace emu {
namespace {

Text cause_of(int number) {
    if (number == SIGFPE) return say("an integer was divided by zero");
    if (number == SIGABRT)
        return say("it was aborted, as by a failed assert or an uncaught exception");
    if (number == SIGILL || number == SIGTRAP) {
        return say("it reached an illegal instruction, as when a function ends without its return");
    }
    return say("a pointer led outside the program's memory");
}

void mark_last_call(Finding& finding) {
    if (call_state().depth > 0) return;
    finding.here(say("this is the last Ascend C or ACL call before that"));
}

void explain_stray_pointer(const Allocation& near, uint64_t address) {
    Finding finding(
        "global-out-of-bounds",
        say("a raw pointer reaches byte {} of {}, which has {} bytes",
            static_cast<int64_t>(address - near.address()), describe(near), near.bytes()));
    mark_last_call(finding);
    finding.fix(say("check the index, or use GlobalTensor, whose every access is checked")).error();
}

void explain(int number, const siginfo_t& info) {
    if (number == SIGTERM) {
        Finding finding("timeout", in_kernel()
                                       ? say("the kernel was still running at the time limit")
                                       : say("the program was still running at the time limit"));
        mark_last_call(finding);
        finding.fix(
            say("look for a loop that never ends; if the work is just long, raise the timeout"));
        return finding.error();
    }
    const auto address = reinterpret_cast<uintptr_t>(info.si_addr);
    const bool is_bad_address = number == SIGSEGV || number == SIGBUS;
    if (const Allocation* near = is_bad_address ? allocation_near(address) : nullptr) {
        return explain_stray_pointer(*near, address);
    }
    Finding finding("crash", in_kernel() ? say("the kernel crashed: {}", cause_of(number))
                                         : say("the host program crashed: {}", cause_of(number)));
    mark_last_call(finding);
    finding.fix(say("find the exact line with `ascendc-lab run --gdb`")).error();
}

// This allocates, which a signal handler should not. The process is lost either way, and the alarm
// ends it should that hang.
void on_signal(int number, siginfo_t* info, void*) {
    constexpr unsigned kGraceSeconds = 5;
    alarm(kGraceSeconds);
    explain(number, *info);
    flush_findings();
    flush_core_output();
    std::fflush(stdout);
    raise(number);
}

void install_crash_handlers() {
    // Without a report there is no parent of ours, and the signals are the host program's.
    // Not settings(), which must wait for the program's own constructors to set their variables.
    const char* report = std::getenv("ASCENDC_LAB_REPORT");
    if (!report || !*report) return;
    static char handler_stack[1 << 17];
    stack_t stack{};
    stack.ss_sp = handler_stack;
    stack.ss_size = sizeof(handler_stack);
    sigaltstack(&stack, nullptr);
    struct sigaction action{};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
    for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGTERM}) {
        sigaction(number, &action, nullptr);
    }
}

[[maybe_unused]] const bool installed =
    (install_crash_handlers(), tolerate_division_by_zero(), true);

}  // namespace
}  // namespace emu
