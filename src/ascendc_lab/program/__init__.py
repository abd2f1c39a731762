"""From source to signatures to a host program to a launch."""

from ascendc_lab.program.kernel import Kernel
from ascendc_lab.program.outputs import empty
from ascendc_lab.program.program import Program, compile
from ascendc_lab.program.run import Run, quiet

__all__ = ["Kernel", "Program", "Run", "compile", "empty", "quiet"]
