"""A built host program, and launches through it."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ascendc_lab.backends import Backend, rerouted
from ascendc_lab.backends.acl_errors import explain_acl_error
from ascendc_lab.backends.base import Invocation, Outcome
from ascendc_lab.backends.emulator import EmulatorBackend
from ascendc_lab.chips import resolve_soc, soc_names
from ascendc_lab.errors import LabError
from ascendc_lab.findings import Finding
from ascendc_lab.language import tr
from ascendc_lab.program.arguments import Buffer, convert
from ascendc_lab.program.exchange import Exchange, exchange_file
from ascendc_lab.program.host_code import Instance
from ascendc_lab.program.outputs import without_memory
from ascendc_lab.program.run import Run, conclude
from ascendc_lab.program.types import Type, read_type
from ascendc_lab.toolchain.target import Binary, Target


class Executable:
    """A binary that is built again if the cache drops it, or for the emulator if a lesson asks."""

    def __init__(self, backend: Backend, target: Target) -> None:
        self._backend, self._target = backend, target
        self._binaries = {self.backend.name: self.backend.build(target)}

    @property
    def backend(self) -> Backend:
        return rerouted(self._backend)

    @property
    def binary(self) -> Binary:
        built = self._binaries.get(self.backend.name)
        if built is None or not built.exists():
            built = self._binaries[self.backend.name] = self.backend.build(self._target)
        return built

    def run(self, invocation: Invocation) -> Outcome:
        return self.backend.run(self.binary, invocation)


class Launcher(Executable):
    def __init__(self, backend: Backend, target: Target, instances: Sequence[Instance]) -> None:
        super().__init__(backend, target)
        self._instances = list(instances)
        self._types: list[list[Type]] = []

    def launch(
        self, instance: Instance, blocks: int, values: Sequence[Any], invocation: Invocation
    ) -> tuple[Run, Outcome]:
        index = self._instances.index(instance)
        parameters = instance.definition.parameters
        arguments = convert(parameters, self.parameter_types(instance, invocation.timeout), values)
        buffers = {
            parameter.name: argument
            for parameter, argument in zip(parameters, arguments, strict=True)
            if isinstance(argument, Buffer)
        }
        arrays = {name: buffer.array for name, buffer in buffers.items()}
        profiling = invocation.profiling
        named = profiling is not None and self.backend.name == "cann"
        with exchange_file(named=named) as file:
            exchange = Exchange(file, arguments)
            exchange.send(index, blocks, self.backend)
            words = (file.name if named else "-",)
            write = (Path(file.name),) if named else ()
            with without_memory(one.array for one in buffers.values() if one.must_be_written):
                outcome = self.run(replace(invocation, arguments=words, stdin=file, write=write))
                changed = [] if profiling and profiling.timing_only else exchange.changed()
                exchange.drop_all_but(changed)
            if not outcome.failed:
                outcome.findings.extend(_unfinished(outcome, *exchange.status()))
            if outcome.failed:
                copies = {one: exchange.receive(one, np.empty_like(one.array)) for one in changed}
                arrays |= {name: copies[one] for name, one in buffers.items() if one in copies}
            else:
                _check_writable(changed)
                if profiling and not profiling.timing_only:
                    given = zip(parameters, values, strict=True)
                    plain = [one.name for one, value in given if isinstance(value, np.ndarray)]
                    _tell_sweep({n: buffers[n] for n in plain if n in buffers}, exchange, outcome)
                for buffer in changed:
                    exchange.receive(buffer, buffer.array)
        run = Run.of(instance.name, self.backend, outcome, blocks=blocks, arrays=arrays)
        return conclude(run), outcome

    @cached_property
    def on_emulator(self) -> Launcher:
        if self.backend.name == "emulator":
            return self
        soc = self.backend.soc if self.backend.soc in soc_names() else resolve_soc(None)
        return Launcher(EmulatorBackend(soc), self.binary.target, self._instances)

    def parameter_types(self, instance: Instance, timeout: float | None) -> list[Type]:
        if not self._types:
            outcome = self.run(Invocation(timeout=timeout))
            self._types = self._read_types(outcome.stdout)
            if not self._types:
                if not outcome.failed:
                    outcome.findings.extend(_unfinished(outcome, False, 0, ""))
                conclude(Run.of(instance.name, self.backend, outcome))
        return self._types[self._instances.index(instance)]

    def _read_types(self, printed: str) -> list[list[Type]]:
        """The parameter types; empty if the learner's global constructors spoilt the output."""
        try:
            kernels = json.loads(printed.splitlines()[-1])[:-1]
            types = [list(map(read_type, parameters[:-1])) for parameters in kernels]
        except (ValueError, LookupError, TypeError, RecursionError):
            return []
        counts = [len(instance.definition.parameters) for instance in self._instances]
        return types if counts == list(map(len, types)) else []


def _tell_sweep(buffers: Mapping[str, Buffer], exchange: Exchange, outcome: Outcome) -> None:
    """Call this while the arrays still hold what they held before the launch."""
    from ascendc_lab.profiling.outputs import Outputs
    from ascendc_lab.profiling.sweep_context import current_point

    if point := current_point():
        changed = exchange.changed()
        after = {
            name: exchange.receive(one, np.empty_like(one.array))
            for name, one in buffers.items()
            if one in changed
        }
        uses = outcome.launches[-1].arrays if outcome.launches else ()
        point.outputs = Outputs.of({name: one.array for name, one in buffers.items()}, after, uses)


def _unfinished(outcome: Outcome, finished: bool, error: int, call: str) -> list[Finding]:
    if error:
        return [explain_acl_error(call, error)]
    if finished and not outcome.returncode:
        return []
    pattern = tr("the program exited with status {} before the launch was complete")
    fix = tr("Leave a kernel with `return`, not exit().")
    notes = tuple(line[:300] for line in outcome.stderr.strip().splitlines()[-3:])
    message = pattern.format(outcome.returncode)
    return [Finding("crash", "error", None, message, "" if notes else fix, notes=notes)]


def _check_writable(changed: Sequence[Buffer]) -> None:
    for buffer in changed:
        if not buffer.array.flags.writeable:
            raise LabError(
                tr(
                    "The kernel wrote to `{name}`, which is read-only. Pass a copy.",
                    name=buffer.name,
                )
            )
