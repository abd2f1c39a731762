// Debugging on the device: printing, dumps, assertions and Trap.
#pragma once

#include "debug/dump.h"
#include "debug/print.h"

namespace AscendC {

[[noreturn]] void Trap(emu::Site site = {});

// As on a device, this does nothing unless time stamps are turned on.
template <typename Unused = void>
void PrintTimeStamp(uint32_t /*descId*/) {
#ifdef ASCENDC_TIME_STAMP_ON
    static_assert(emu::never<Unused>,
                  "[unsupported] PrintTimeStamp is not emulated. Profile the launch and look at "
                  "its timeline.");
#endif
}

template <typename Unused = void>
void MetricsProfStart() {
    static_assert(emu::never<Unused>,
                  "[unsupported] MetricsProfStart is not emulated: a profile covers the whole "
                  "kernel.");
}

template <typename Unused = void>
void MetricsProfStop() {
    static_assert(emu::never<Unused>,
                  "[unsupported] MetricsProfStop is not emulated: a profile covers the whole "
                  "kernel.");
}

}  // namespace AscendC
