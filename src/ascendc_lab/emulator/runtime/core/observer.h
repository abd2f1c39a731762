// A reader of one launch's instruction stream.
//
// Each core's events arrive in program order, and a signal always arrives before its awaits. The
// barriers and flags that the compiler would insert arrive like any others.
#pragma once

#include <cstdint>
#include <memory>

#include "core/core.h"
#include "core/instruction.h"
#include "core/launch.h"

namespace emu {

class Observer {
public:
    virtual ~Observer() = default;

    virtual void begin_core(const Core&) {}
    virtual void instruction(const Core&, const Instruction&, const Origin&) {}
    virtual void signal(const Core&, Pipe, uint64_t /*id*/, const Origin&) {}
    virtual void await(const Core&, Pipe, uint64_t /*id*/, const Origin&) {}
    virtual void barrier(const Core&, Pipe, const Origin&) {}
    virtual void end_launch(bool /*completed*/) {}
};

// Each launch gets an observer from every registered factory that returns one.
// Register with a namespace-scope constant: `const bool registered = add_observer(make_mine);`.
bool add_observer(std::unique_ptr<Observer> (*make)(const LaunchInfo&));

}  // namespace emu
