"""Turns a profile's figures into the next thing to try."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from statistics import fmean
from typing import TYPE_CHECKING

from ascendc_lab.language import localized
from ascendc_lab.profiling.limits import Limits
from ascendc_lab.profiling.records import CoreTime, Operation
from ascendc_lab.profiling.wording import microseconds, pipe_name, size

if TYPE_CHECKING:
    from ascendc_lab.profiling.profile import Profile

_SHORT_KERNEL_US = 5
_START_US = 1.5
_FULL_SPEED_COPY_BYTES = 16384
_WORTHWHILE = 0.08  # of the duration


@dataclass(frozen=True)
class Advice:
    kind: str
    message: str
    fix: str
    weight: float = field(repr=False)  # roughly, the share of the duration at stake

    def __str__(self) -> str:
        return f"{self.message} {self.fix}"


def advise(profile: Profile) -> list[Advice]:
    if profile.bottleneck is None or profile.duration_us <= 0:
        return []
    kernel = _Kernel(profile, profile.bottleneck[:3], Limits.of(profile))
    # Each of these explains the whole time, and makes the other figures misleading.
    for decisive in (_printing, _short_kernel):
        if advice := decisive(kernel):
            return [advice]
    found = [advice for rule in _RULES if (advice := rule(kernel)) and advice.weight >= _WORTHWHILE]
    if not found and (advice := _main_pipe(kernel)):
        return [advice]
    return sorted(found, key=lambda advice: -advice.weight)


@dataclass
class _Kernel:
    profile: Profile
    unit: str  # the type of core that has the bottleneck
    limits: Limits

    @property
    def cores(self) -> list[CoreTime]:
        return [core for core in self.profile.cores if core.unit == self.unit]

    @property
    def cores_used(self) -> int:
        blocks = self.profile.blocks or 0
        # op_summary has no row for each core, but a second block count for a mix kernel.
        for cells in self.profile.tables.get("op_summary", ()):
            second = cells.get("Mix Block Num") or cells.get("Mix Block Dim", "")
            if second.isdecimal() and int(second):
                return (max if self.unit == "aiv" else min)(blocks, int(second))
        return max(len(self.cores), blocks)

    @property
    def headroom(self) -> float:
        """The share of the duration that shared memory would allow us to save."""
        return 1 - self.limits.memory_us(self.profile) / self.profile.duration_us

    def share(self, pipe: str) -> float:
        return self.profile.utilisation.get(f"{self.unit}_{pipe}", 0)

    def share_of(self, operations: Iterable[Operation]) -> float:
        time = sum(operation.time_us for operation in operations)
        return time / max(1, len(self.cores)) / self.profile.duration_us

    def at(self, operations: Iterable[Operation], weight: Callable[[Operation], float]) -> str:
        """The line with the most of `weight`, as a remark in brackets."""
        worst = max((item for item in operations if item.line), key=weight, default=None)
        if worst is None:
            return ""
        place = localized(f"line {worst.line}", f"第 {worst.line} 行")
        if any(item.line and item.file != worst.file for item in self.profile.operations):
            place = f"{worst.file_name}:{worst.line}"
        return localized(f" ({worst.name}, {place})", f"（{worst.name}，{place}）")


def _time(operation: Operation) -> float:
    return operation.time_us


def _printing(kernel: _Kernel) -> Advice | None:
    prints = [item for item in kernel.profile.operations if item.instruction in ("printf", "dump")]
    share = min(1.0, kernel.share_of(prints))
    if share < 0.3:
        return None
    return Advice(
        "printing",
        localized(
            f"Printing takes {share:.0%} of the time{kernel.at(prints, _time)}.",
            f"打印占了 {share:.0%} 的时间{kernel.at(prints, _time)}。",
        ),
        localized(
            "Remove printf and DumpTensor before you time a kernel.",
            "计时前请去掉 printf 和 DumpTensor。",
        ),
        share,
    )


def _short_kernel(kernel: _Kernel) -> Advice | None:
    if kernel.profile.duration_us >= _SHORT_KERNEL_US:
        return None
    return Advice(
        "launch-bound",
        localized(
            "The kernel is so short that starting it, 2 to 3.5 µs, is most of its time.",
            "核函数很短，时间主要花在启动上（2 到 3.5 µs）。",
        ),
        localized(
            "Use fewer cores for so little data, or give one launch more work.",
            "数据量这么小时可少用一些核，或让一次启动多做些事。",
        ),
        1,
    )


def _scalar_loop(kernel: _Kernel) -> Advice | None:
    profile = kernel.profile
    if any(item.instruction for item in profile.operations):  # only the model counts these
        work = [item for item in profile.operations if item.name in ("GetValue", "SetValue")]
        share = min(1.0, kernel.share_of(work))
        count = sum(item.count for item in work)
        message = localized(
            f"{count:,} single-element reads and writes take {share:.0%} of the "
            f"time{kernel.at(work, _time)}.",
            f"{count:,} 次逐元素读写占了 {share:.0%} 的时间{kernel.at(work, _time)}。",
        )
        fix = localized(
            "Replace the loop with a vector instruction, which handles 256 bytes a cycle.",
            "请用矢量指令代替循环，它每个周期处理 256 字节。",
        )
        # Ranked above what the loop causes, such as pipes that never overlap.
        return Advice("scalar-loop", message, fix, share + 0.1) if share >= 0.2 else None
    if profile.bottleneck != f"{kernel.unit}_scalar" or kernel.share("scalar") < 0.6:
        return None
    return Advice(
        "scalar-loop",
        localized(
            f"The scalar unit is busy {kernel.share('scalar'):.0%} of the time.",
            f"标量单元有 {kernel.share('scalar'):.0%} 的时间在忙。",
        ),
        localized(
            "Look for printf, loops over single elements, and tiles so small that issuing "
            "instructions costs more than running them.",
            "请检查是否有 printf、逐元素循环，或分块过小以致发射指令比执行指令还费时。",
        ),
        kernel.share("scalar"),
    )


def _small_copies(kernel: _Kernel) -> Advice | None:
    totals = kernel.profile.totals
    if not totals.copies or not totals.gm_bytes or totals.copies < 8 * len(kernel.cores):
        return None
    mean = totals.gm_bytes / totals.copies
    if mean >= _FULL_SPEED_COPY_BYTES * 0.75 or kernel.share("mte2") + kernel.share("mte3") < 0.4:
        return None
    place = kernel.at((item for item in kernel.profile.operations if item.gm_bytes), _time)
    return Advice(
        "small-copies",
        localized(
            f"A copy moves only {size(mean)} on average{place}, so much of its time is waiting for "
            "memory to answer.",
            f"平均每次搬运只有 {size(mean)}{place}，时间多花在等待内存上。",
        ),
        localized(
            "Use larger tiles: copies reach full speed at about 16 KiB.",
            "请加大分块：单次搬运约 16 KiB 才能跑满带宽。",
        ),
        (1 - mean / _FULL_SPEED_COPY_BYTES) * kernel.headroom,
    )


def _no_overlap(kernel: _Kernel) -> Advice | None:
    shares = [kernel.share(pipe) for pipe in ("mte2", "mte1", "vec", "cube", "mte3", "fixpipe")]
    busiest = max(shares)
    # No pipe can work while the core starts, or before the first tile has arrived.
    starting = _START_US / (kernel.profile.core_time_us(kernel.unit) or kernel.profile.duration_us)
    if busiest + starting > 0.88 or sum(shares) < 0.6 or sum(shares) - busiest < 0.15:
        return None
    fix = localized(
        "Double-buffer (two buffers a queue, several tiles a core), so that the next tile "
        "loads while this one is computed.",
        "请开启 double buffer（每个队列两块缓冲，每个核多个分块），计算当前块时即可搬入下一块。",
    )
    if kernel.profile.is_mix and kernel.unit == "aic":
        fix = localized(
            "Let the cube core run ahead of the vector cores: iterate asynchronously, or keep "
            "several blocks in the workspace.",
            "请让 Cube 核先于 Vector 核执行：改用异步 Iterate，或在 workspace 中缓存多个块。",
        )
    return Advice(
        "no-overlap",
        localized(
            f"The pipes take turns: the busiest copy or compute pipe is idle {1 - busiest:.0%} of "
            "the time.",
            f"各流水线在轮流工作：最忙的搬运或计算流水线也有 {1 - busiest:.0%} 的时间空闲。",
        ),
        fix,
        min(1 - busiest, kernel.headroom),
    )


def _idle_cores(kernel: _Kernel) -> Advice | None:
    profile, available = kernel.profile, kernel.limits.cores[kernel.unit]
    used = kernel.cores_used
    known = profile.blocks is not None and (profile.soc is not None or used < 20)
    if not known or used >= available * 0.8:
        return None
    cores = kernel.unit.upper()
    return Advice(
        "idle-cores",
        localized(
            f"Only {used} of the {available} {cores} cores of an {kernel.limits.soc} have work.",
            f"{kernel.limits.soc} 有 {available} 个 {cores} 核，只用了 {used} 个。",
        ),
        localized(
            "Launch more blocks and split the data among them.", "请增加 block 数并把数据分给它们。"
        ),
        min(1 - used / available, kernel.headroom),
    )


def _imbalance(kernel: _Kernel) -> Advice | None:
    times = [core.time_us for core in kernel.cores if core.time_us]
    if len(times) < 2 or fmean(times) > 0.8 * max(times):
        return None
    slowest, mean, blocks = max(times), fmean(times), kernel.profile.blocks or 0
    fix = localized("Share the work evenly among the cores.", "请把工作均匀分给各个核。")
    if blocks > len(times):
        fix = localized(
            f"{blocks} blocks run in waves on {len(times)} cores: launch one block a core, and "
            "share the work evenly.",
            f"{blocks} 个 block 在 {len(times)} 个核上分多轮执行："
            "请每个核只启动一个 block 并均分工作。",
        )
    return Advice(
        "imbalance",
        localized(
            f"The slowest core takes {microseconds(slowest)} and the mean one "
            f"{microseconds(mean)}; the launch waits for the slowest.",
            f"最慢的核耗时 {microseconds(slowest)}，平均为 {microseconds(mean)}；"
            "总耗时取决于最慢的核。",
        ),
        fix,
        min((slowest - mean) / kernel.profile.duration_us, kernel.headroom),
    )


def _bank_conflicts(kernel: _Kernel) -> Advice | None:
    profile = kernel.profile
    vector_us = sum(core.busy_us.get("aiv_vec", 0) for core in profile.cores)
    if not profile.totals.conflict_us or not vector_us or kernel.share("vec") < 0.5:
        return None
    lost = min(1.0, profile.totals.conflict_us / vector_us)
    place = kernel.at(profile.operations, lambda item: item.conflict_us)
    return Advice(
        "bank-conflicts",
        localized(
            f"UB bank conflicts take {lost:.0%} of the vector unit's time{place}.",
            f"UB bank 冲突占了矢量单元 {lost:.0%} 的时间{place}。",
        ),
        localized(
            "Start the two sources an odd multiple of 256 bytes apart, and avoid block strides "
            "that are multiples of 8.",
            "请让两个源操作数的起始地址相差 256 字节的奇数倍，并避免 block 步长为 8 的倍数。",
        ),
        lost * kernel.share("vec"),
    )


def _short_vectors(kernel: _Kernel) -> Advice | None:
    work = [item for item in kernel.profile.operations if item.pipe == "V" and item.elements]
    count = sum(item.count for item in work)
    if not count or kernel.profile.bottleneck not in ("aiv_vec", "aiv_scalar"):
        return None
    mean = sum(item.elements for item in work) / count
    if mean >= 1024:
        return None
    return Advice(
        "short-vectors",
        localized(
            f"A vector instruction handles only {mean:,.0f} elements on average"
            f"{kernel.at(work, _time)}, and starting it costs as much as 1,500 floats do.",
            f"平均每条矢量指令只处理 {mean:,.0f} 个元素{kernel.at(work, _time)}，"
            "而启动一条指令的开销相当于处理 1,500 个 float。",
        ),
        localized(
            "Give each call several rows or a larger tile.", "请让每次调用处理多行或更大的分块。"
        ),
        kernel.share("vec") * (1 - mean / 2048),
    )


def _unaligned_copies(kernel: _Kernel) -> Advice | None:
    totals = kernel.profile.totals
    if not totals.ragged_bytes or not totals.gm_bytes:
        return None
    extra = totals.ragged_bytes / totals.gm_bytes
    return Advice(
        "unaligned-copies",
        localized(
            f"Copies that start off a boundary of global memory add {extra:.0%} to the traffic.",
            f"起始地址未对齐的搬运使访存量增加了 {extra:.0%}。",
        ),
        localized(
            "Start each tile and row at a multiple of 512 bytes.",
            "请让每个分块、每一行都从 512 字节的整数倍处开始。",
        ),
        extra / (1 + extra) * (1 - kernel.headroom),
    )


def _main_pipe(kernel: _Kernel) -> Advice | None:
    """What is left to try when nothing is plainly wrong."""
    key = kernel.profile.bottleneck or ""
    if kernel.profile.utilisation.get(key, 0) < 0.6:
        return None
    message = localized(f"{pipe_name(key)} sets the pace.", f"速度取决于 {pipe_name(key)}。")
    if key in ("aiv_mte2", "aiv_mte3"):
        fix = localized(
            "To go faster, move fewer bytes: fuse this kernel with its neighbour, use a narrower "
            "type, or let large inputs that are read once bypass L2.",
            "要更快只能少搬数据：与相邻算子融合、改用更窄的类型，或让只读一次的大输入绕过 L2。",
        )
        return Advice("memory-bound", message, fix, 0)
    if key in ("aic_mte2", "aic_mte1", "aic_fixpipe", "aic_mte3"):
        fix = localized(
            "Larger tiles do more arithmetic for each byte that they move.",
            "分块越大，每搬一个字节能做的计算越多。",
        )
        return Advice("memory-bound", message, fix, 0)
    fix = localized(
        "To go faster, do less: fewer instructions for each result, or a narrower type.",
        "要更快只能少做计算：减少每个结果所需的指令，或改用更窄的类型。",
    )
    return Advice("compute-bound", message, fix, 0)


_RULES = (
    _scalar_loop,
    _small_copies,
    _no_overlap,
    _idle_cores,
    _imbalance,
    _bank_conflicts,
    _short_vectors,
    _unaligned_copies,
)
