"""Where the installed course is."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def course_root() -> Path:
    """The folder with chapters/, kernels/, exercises/ and solutions/, in a wheel or a checkout."""
    shipped = _PACKAGE / "course_files"
    return shipped if shipped.is_dir() else _PACKAGE.parents[1]
