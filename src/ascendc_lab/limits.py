"""Every limit on what a learner's program may use. Each lies well above the course's needs."""

MIB = 1024**2
GIB = 1024**3

SOURCE_BYTES = 2 * MIB
COMPILE_SECONDS = 300.0
COMPILER_OUTPUT_BYTES = 8 * MIB

BLOCKS = 65535  # the chip's own limit
DEVICE_MEMORY_BYTES = 8 * GIB  # all arrays of one launch
LAUNCH_SECONDS = 60.0  # the default of `timeout=`
COMMAND_SECONDS = 3600.0  # the default of `ascendc-lab run --timeout`
OUTPUT_BYTES = 4 * MIB  # what one run may print
REPORT_BYTES = 256 * MIB  # what the emulator may say about one run

CACHE_BYTES = 2 * GIB
