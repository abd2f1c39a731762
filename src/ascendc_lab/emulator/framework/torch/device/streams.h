// The NPU's one device, its streams and its events, as PyTorch asks for them.
#pragma once

#include <c10/core/impl/DeviceGuardImplInterface.h>

#include <limits>
#include <mutex>
#include <utility>

#include "acl/acl.h"
#include "emu/finding.h"
#include "operator/embedding.h"

namespace emu::npu {

constexpr c10::DeviceType kType = c10::DeviceType::PrivateUse1;

// The runtime is not made for threads, and PyTorch's backward pass has one of its own.
inline std::lock_guard<std::recursive_mutex> lock_runtime() {
    static auto& mutex = *new std::recursive_mutex;
    return std::lock_guard(mutex);
}

inline void check(aclError status) {
    const char* reason = status ? aclGetRecentErrMsg() : nullptr;
    TORCH_CHECK(!status, say("ACL error {}. {}", status, reason ? reason : "").plain());
}

// As on a device, a kernel's failure is raised when the host next waits.
inline void synchronise() {
    const auto lock = lock_runtime();
    open_device();
    const char* failure = take_launch_failure();
    check(aclrtSynchronizeDevice());
    TORCH_CHECK(!failure, say("A kernel failed on the emulator.").plain(), "\n", failure);
}

inline c10::Device the_device(c10::Device asked = kType) {
    TORCH_CHECK(asked.index() <= 0,
                say("The emulator has only npu:0, not {}.", asked.str()).plain());
    return {kType, 0};
}

// The id of a stream is its ACL handle, which is all that the headers of bindings need to know.
class DeviceGuard : public c10::impl::DeviceGuardImplInterface {
public:
    c10::DeviceType type() const override { return kType; }
    c10::DeviceIndex deviceCount() const noexcept override { return 1; }
    c10::Device getDevice() const override { return the_device(); }
    c10::Device exchangeDevice(c10::Device device) const override { return the_device(device); }
    void setDevice(c10::Device device) const override { the_device(device); }
    void uncheckedSetDevice(c10::Device) const noexcept override {}
    void synchronizeDevice(c10::DeviceIndex) const override { synchronise(); }

    c10::Stream getStream(c10::Device) const override { return current(); }
    c10::Stream exchangeStream(c10::Stream stream) const override {
        return std::exchange(current(), stream);
    }
    c10::Stream getDefaultStream(c10::Device device) const override {
        static const c10::Stream stream = getNewStream(device, 0);
        return stream;
    }
    c10::Stream getStreamFromGlobalPool(c10::Device device, bool) const override {
        return getNewStream(device, 0);
    }
    c10::Stream getNewStream(c10::Device device, int) const override {
        const auto lock = lock_runtime();
        open_device();
        aclrtStream handle = nullptr;
        check(aclrtCreateStream(&handle));
        return c10::Stream(c10::Stream::UNSAFE, the_device(device),
                           reinterpret_cast<c10::StreamId>(handle));
    }
    bool queryStream(const c10::Stream&) const override { return true; }
    void synchronizeStream(const c10::Stream&) const override { synchronise(); }

    void record(void** event, const c10::Stream& stream, c10::DeviceIndex,
                c10::EventFlag) const override {
        const auto lock = lock_runtime();
        if (!*event) check(aclrtCreateEvent(event));
        check(aclrtRecordEvent(*event, handle_of(stream)));
    }
    void block(void* event, const c10::Stream& stream) const override {
        const auto lock = lock_runtime();
        if (event) check(aclrtStreamWaitEvent(handle_of(stream), event));
    }
    bool queryEvent(void*) const override { return true; }
    void synchronizeEvent(void*) const override { synchronise(); }
    void destroyEvent(void* event, c10::DeviceIndex) const noexcept override {
        const auto lock = lock_runtime();
        if (event) aclrtDestroyEvent(event);
    }
    // Any number would pass for a measured one.
    double elapsedTime(void*, void*, c10::DeviceIndex) const override {
        TORCH_WARN(say("The emulator has no device to time, so elapsed_time is NaN. For a modelled "
                       "time, run the script under `msprof op`.")
                       .plain());
        return std::numeric_limits<double>::quiet_NaN();
    }

private:
    static aclrtStream handle_of(const c10::Stream& stream) {
        return reinterpret_cast<aclrtStream>(stream.id());
    }
    c10::Stream& current() const {
        thread_local c10::Stream stream = getDefaultStream(kType);
        return stream;
    }
};

}  // namespace emu::npu
