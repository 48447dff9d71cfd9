"""The sources of the suite, by library, and how to launch those that sqtt-run can execute."""

from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
TARGETS = ("gfx942", "gfx950", "gfx1100", "gfx1201")


class Source(NamedTuple):
    # Absolute, or within the ROCm folder.
    path: Path
    # Flags of sqtt-run. WORDS, FLOATS and HALVES are files of random numbers, and LANES is the
    # size of a wave.
    launches: tuple[str, ...] = ()
    targets: tuple[str, ...] = TARGETS
    # The names of its markers. Without any, the modes that need them are left out.
    markers: tuple[str, ...] = ("barrier scope",)
    # Functions that do real work, and must have a scope.
    functions: tuple[str, ...] = ()
    has_barriers: bool = True
    # Whether its main loop is of matrix instructions.
    multiplies: bool = False
    # A pattern for the symbol of the one kernel to keep, where all would take too long.
    kernel: str = ""
    # Targets on which the two slowest modes are left to the library's other sources.
    brief_targets: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return self.path.parent.name if self.path.stem == "main" else self.path.stem


class Library(NamedTuple):
    sources: list[Source]
    includes: tuple[str, ...] = ()
    # The header that lists the processors which the library knows, if it needs to know them.
    processor_header: str = ""


def example(name: str, *launches: str, has_barriers: bool = True) -> Source:
    path = Path("src/rocm-examples", name, "main.hip")
    markers = ("barrier scope",) if has_barriers else ()
    return Source(path, launches, markers=markers, has_barriers=has_barriers)


def wmma_gemm(group_size: str, *targets: str) -> Source:
    # One work-group multiplies 128 x 48 by 48 x 128.
    arguments = ["u32=128", "u32=128", "u32=48", *["buffer=HALVES"] * 3, "zeros=32768"]
    arguments += [*["u32=128"] * 4, "f32=2", "f32=3"]
    launch = f"--group-size {group_size} --lds 16384 --arg " + " --arg ".join(arguments)
    path = Path("src/rocWMMA/samples/perf_hgemm.cpp")
    return Source(path, (launch,), targets, markers=(), functions=("uniformFma",), multiplies=True)


def ck_gemm(name: str, target: str, brief_target: str) -> Source:
    return Source(
        Path("src/composable_kernel/example/01_gemm", name),
        targets=(target, brief_target),
        markers=(),
        functions=("::Run",),
        multiplies=True,
        # Its last template argument says that it has a main loop.
        kernel=r"_ZN2ck\d+kernel_gemm\w*Lb1EEEv\w*",
        brief_targets=(brief_target,),
    )


IN_OUT = "--arg buffer=FLOATS --arg zeros=65536"
LIBRARIES = {
    "rocprim": Library(
        [
            Source(
                HERE / "rocprim_blocks.hip",
                (
                    "--kernel sort_tiles --groups 2 --group-size 128 --arg buffer=WORDS"
                    " --arg zeros=4096",
                    "--kernel statistics --groups 2 --group-size 128 --arg buffer=WORDS"
                    " --arg zeros=1024 --arg zeros=512",
                ),
                markers=("load", "sort", "first", "scan", "reduced"),
                functions=("sort_impl",),
            ),
            Source(HERE / "rocprim_device.hip", brief_targets=("gfx950", "gfx1100")),
        ]
    ),
    "rocwmma": Library(
        [
            Source(
                HERE / "rocwmma_tiles.hip",
                (f"--group-size LANES {IN_OUT} --arg u32=3",),
                markers=("tile", "index"),
            ),
            wmma_gemm("128,2", "gfx942", "gfx950"),
            wmma_gemm("64,4", "gfx1100", "gfx1201"),
        ],
        processor_header="include/rocwmma/internal/config.hpp",
    ),
    "composable-kernel": Library(
        [
            Source(
                HERE / "ck_rows.hip",
                (f"--groups 2 --group-size 128 {IN_OUT} --arg i32=100",),
                markers=("gather", "barrier scope"),
                functions=("::Reduce",),
            ),
            ck_gemm("gemm_xdl_fp16.cpp", "gfx942", "gfx950"),
            ck_gemm("gemm_wmma_fp16.cpp", "gfx1201", "gfx1100"),
        ],
        includes=("src/composable_kernel/library/include",),
        processor_header="include/ck/ck.hpp",
    ),
    "rocm-examples": Library(
        [
            example(
                "Applications/histogram",
                "--group-size 128 --lds 32768 --arg buffer=WORDS --arg zeros=1024 --arg i32=4",
            ),
            example(
                "Applications/prefix_sum",
                "--kernel block_prefix_sum --groups 2 --group-size 128 --lds 2048"
                " --arg buffer=FLOATS --arg i32=512 --arg i32=1",
            ),
            example(
                "Applications/bitonic_sort",
                "--groups 2 --arg buffer=WORDS --arg u32=3 --arg u32=1 --arg u8=1",
                has_barriers=False,
            ),
            example(
                "HIP-Basic/matrix_multiplication",
                f"--groups 2,1 --group-size 16,16 --arg buffer=FLOATS {IN_OUT} --arg u32=32",
            ),
        ],
        includes=("src/rocm-examples/Common",),
    ),
    "manual": Library(
        [
            Source(
                ROOT / "docs/examples/reduce.hip",
                (f"--groups 2 --group-size 256 {IN_OUT}",),
                markers=("fetch", "fold", "width"),
            ),
            Source(
                ROOT / "docs/examples/transpose.hip",
                (f"--groups 2,2 --group-size 32,8 {IN_OUT} --arg i32=64",),
                markers=("read", "wait", "write"),
            ),
            Source(
                ROOT / "docs/examples/columns.hip",
                (f"--group-size 256 {IN_OUT} --arg i32=8",),
                markers=(),
                has_barriers=False,
            ),
            Source(
                ROOT / "docs/examples/spills.hip",
                ("--arg buffer=WORDS --arg zeros=256 --arg u32=9",),
                markers=(),
                has_barriers=False,
            ),
        ]
    ),
}
