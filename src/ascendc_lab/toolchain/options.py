"""The build options that the magic and `ascendc-lab run` share."""

import argparse


def add_build_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-D",
        dest="defines",
        action="append",
        type=parse_define,
        default=[],
        metavar="NAME[=VALUE]",
        help="define a macro",
    )
    parser.add_argument(
        "-I",
        dest="include_dirs",
        action="append",
        default=[],
        metavar="FOLDER",
        help="look for headers here too",
    )
    parser.add_argument("--soc", metavar="CHIP", help="the chip to emulate, such as Ascend910B4")
    parser.add_argument("--backend", choices=("auto", "emulator", "cann"), default="auto")


def parse_define(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    return name, value if equals else "1"
