"""Carries IR between Triton's LLVM and ours. One is older or newer than the other."""

import re
import struct
from collections.abc import Callable

_TRIPLE = re.compile(r'^target triple = "amdg[^-"]*', re.MULTILINE)
# Strings and comments come first, so that nothing within them matches.
_LITERAL = re.compile(
    r'"[^"]*"|;.*|(?<![\w.%@!#$-])(?:(?P<type>half|bfloat|float|double)|(?P<value>f0x[0-9A-F]+'
    r"|[-+]?\d+\.\d*(?:[eE][-+]?\d+)?|[-+](?:inf|qnan|s?nan\(0x[0-9A-Fa-f]+\))))(?![\w.:])"
)
# The bits of the exponent and of the fraction, and the prefix of the old hexadecimal form.
_FORMATS = {
    "half": (5, 10, "0xH"),
    "bfloat": (8, 7, "0xR"),
    "float": (8, 23, "0x"),
    "double": (11, 52, "0x"),
}
# Ours knows only the forms without "async", which take the same operands.
_ASYNC = re.compile(r"(@llvm\.amdgcn\.[\w.]*load)\.async(\.lds|\.to\.lds)")
_TAG = ", !sqtt.async !"


def _bits_of(literal: str, kind: str) -> int:
    exponent, fraction, _ = _FORMATS[kind]
    if literal.startswith("f0x"):
        return int(literal[3:], 16)
    if "n" in literal:
        payload = int(literal.partition("(")[2].rstrip(")") or "0", 16)
        is_quiet = "nan" in literal and "snan" not in literal
        head = (literal[0] == "-") << exponent | (1 << exponent) - 1
        return head << fraction | is_quiet << fraction - 1 | payload
    form = {"half": ">e", "double": ">d"}.get(kind, ">f")
    bits = int.from_bytes(struct.pack(form, float(literal)), "big")
    return bits + 0x7FFF + (bits >> 16 & 1) >> 16 if kind == "bfloat" else bits


def _old_literal(literal: str, kind: str) -> str:
    """LLVM 22 takes a decimal only if it is exact, and a float in the bits of a double."""
    bits = _bits_of(literal, kind)
    if kind == "float" and bits >> 23 & 0xFF == 0xFF:
        bits = bits >> 31 << 63 | 0x7FF << 52 | (bits & 0x7FFFFF) << 29
    elif kind == "float":
        bits = int.from_bytes(
            struct.pack(">d", *struct.unpack(">f", bits.to_bytes(4, "big"))), "big"
        )
    prefix = _FORMATS[kind][2]
    return f"{prefix}{bits:0{16 if prefix == '0x' else 4}X}"


def with_old_literals(ir: str) -> str:
    """A literal has the floating-point type that was named last."""
    kind = "double"

    def rewrite(found: re.Match[str]) -> str:
        nonlocal kind
        kind = found["type"] or kind
        return _old_literal(found["value"], kind) if found["value"] else found[0]

    return _LITERAL.sub(rewrite, ir)


def _without_async(ir: str) -> tuple[str, list[str]]:
    """Also returns the declarations that were taken out."""
    lines, declarations = [], []
    for line in ir.split("\n"):
        plain, count = _ASYNC.subn(r"\1\2", line)
        if count and line.startswith("declare"):
            # LLVM gives an intrinsic its attributes, and declares one that is called.
            declarations.append(re.sub(r" #\d+$", "", line))
        else:
            lines.append(plain + _TAG + "{}" if count else line)
    return "\n".join(lines), declarations


def _with_async(line: str) -> str:
    if _TAG not in line:
        return line
    line = re.sub(re.escape(_TAG) + r"\d+", "", line)
    return re.sub(r"(@llvm\.amdgcn\.[\w.]*load)(\.lds|\.to\.lds)", r"\1.async\2", line)


def through_our_llvm(ir: str, run: Callable[[str], str]) -> str:
    """Give `run` IR that LLVM 22.1 reads, and return its result as IR that Triton reads."""
    triple = _TRIPLE.search(ir)
    ours, declarations = _without_async(_TRIPLE.sub('target triple = "amdgcn', ir))
    result = run(with_old_literals(ours))
    result = "\n".join([*map(_with_async, result.split("\n")), *declarations, ""])
    if triple:
        result = _TRIPLE.sub(triple[0], result)
    # LLVM 22.1 adds these as it parses, and Triton 3.6 does not know them.
    unknown = re.compile(r" nocreateundeforpoison|, target_mem\d: \w+")
    return re.sub(r"(?m)^attributes #.*", lambda line: unknown.sub("", line[0]), result)
