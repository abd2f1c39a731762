"""ACL's error codes, as sentences."""

from ascendc_lab.findings import Finding
from ascendc_lab.language import localized

_FAULT_FIX = (
    'Run the launch with backend="emulator" to see the line. The device\'s own reason follows '
    '"errorStr:" in the log under ~/ascend/log.',
    '用 backend="emulator" 运行可看到出错的行。原因见 ~/ascend/log 日志中的 "errorStr:"。',
)
_FAULTS = {
    507014: ("a cube core ran out of time", "Cube 核执行超时"),
    507015: ("a cube core faulted", "Cube 核执行异常"),
    507034: ("a vector core ran out of time", "Vector 核执行超时"),
    507035: ("a vector core faulted", "Vector 核执行异常"),
    507046: ("the wait for the stream ran out of time", "等待 Stream 超时"),
}
_OTHERS = {
    100002: ("aclInit was called twice", "aclInit 被重复调用"),
    107000: ("a parameter is invalid", "参数无效"),
    107001: ("there is no device with that id", "设备 ID 无效"),
    107002: ("there is no context; call aclrtSetDevice first", "没有 Context，请先设置设备"),
    107003: ("the stream belongs to another context", "Stream 不属于当前 Context"),
    207001: ("device memory ran out", "设备内存不足"),
    507008: ("the chip's version could not be read", "无法获取芯片版本"),
    507899: ("the driver reported an error", "驱动报错"),
}


def explain_acl_error(call: str, code: int) -> Finding:
    message = localized("{} failed with ACL error {}", "{} 失败，ACL 错误码 {}").format(call, code)
    if meaning := _FAULTS.get(code) or _OTHERS.get(code):
        message += f": {localized(*meaning)}"
    fix = localized(*_FAULT_FIX) if code in _FAULTS else ""
    return Finding("acl-error", "error", None, message, fix)
