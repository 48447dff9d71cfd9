"""Loads libraries in order, and calls LLVM and the drop-in: load_both.py TRACE LIBRARY..."""

import ctypes
import os
import sys
from ctypes import byref, c_int, c_uint, c_uint64, c_void_p
from pathlib import Path

for path in sys.argv[2:]:
    ctypes.CDLL(path, os.RTLD_NOW | os.RTLD_GLOBAL)
process = ctypes.CDLL(None)

major = c_uint()
process.LLVMGetVersion(byref(major), None, None)

versions = []


@ctypes.CFUNCTYPE(c_int, c_int, c_void_p, c_uint64, c_void_p)
def on_records(kind: int, records: int, _count: int, _user: int) -> int:
    if kind == 0:
        versions.append(records)
    return 0


trace = Path(sys.argv[1]).read_bytes()
handle = c_uint64()
process.rocprof_trace_decoder_create_handle(byref(handle))
status = process.rocprof_trace_decoder_parse(handle, trace, c_uint64(len(trace)), on_records, None)
print(f"LLVM {major.value}, gfx{versions[0]}, status {status}")
