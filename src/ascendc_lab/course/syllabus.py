"""The course's chapters and lessons."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Chapter:
    """Lessons are numbered from 1. The first is an introduction, if `introduced`."""

    stem: str
    lesson_count: int
    english: str
    chinese: str
    needs: tuple[int, ...] = ()
    introduced: bool = True

    @property
    def number(self) -> int:
        return int(self.stem[:2])

    @property
    def lessons(self) -> list[str]:
        return [f"{self.number}.{lesson}" for lesson in range(1, self.lesson_count + 1)]


CHAPTERS = (
    Chapter("01_foundations", 6, "Foundations", "基础概念"),
    Chapter("02_first_kernels", 7, "First kernels", "第一个核函数", (1,)),
    Chapter("03_vector_operators", 6, "Vector operators", "矢量算子", (2,)),
    Chapter("04_matrix_operators", 5, "Matrix operators", "矩阵算子", (3,)),
    Chapter("05_fusion", 5, "Fusion", "融合算子", (4,)),
    Chapter("06_open_repositories", 5, "Open repositories", "开源算子仓", (3,)),
    Chapter("07_debugging", 5, "Debugging", "功能调试", (2,)),
    Chapter("08_performance", 6, "Performance", "性能优化", (4,)),
    Chapter("09_capstone", 1, "Capstone", "综合实践", (5, 8), introduced=False),
)
