"""Turns lists of instructions into a code object."""

from launch import call


def target_flags(target):
    """A target is a processor, with -w64 after it for waves of 64 lanes on RDNA."""
    processor, _, is_wide = target.partition("-")
    features = ["-mattr=+wavefrontsize64"] if is_wide else []
    return ["-triple=amdgcn-amd-amdhsa", f"-mcpu={processor}", *features]


def lanes_of(target):
    return 64 if target.startswith("gfx9") or target.endswith("-w64") else 32


def assemble(target, kernels, output):
    """Each kernel has 128 VGPRs, on CDNA as many AGPRs, and its arguments' address in s[0:1]."""
    registers = (
        f".amdhsa_next_free_vgpr 128\n.amdhsa_wavefront_size32 {int(lanes_of(target) == 32)}"
    )
    if target.startswith("gfx9"):
        registers = ".amdhsa_next_free_vgpr 256\n.amdhsa_accum_offset 128"
    text = ""
    for name, lines in kernels.items():
        code = "\n".join(lines)
        text += f"""
            .text
            .protected {name}
            .globl {name}
            .p2align 8
            {name}:
            {code}
            s_endpgm
            .rodata
            .p2align 6
            .amdhsa_kernel {name}
            .amdhsa_user_sgpr_kernarg_segment_ptr 1
            .amdhsa_group_segment_fixed_size 1024
            .amdhsa_next_free_sgpr 16
            {registers}
            .end_amdhsa_kernel"""
    call("llvm-mc", *target_flags(target), "-filetype=obj", "-o", f"{output}.o", input=text + "\n")
    call("ld.lld", "-shared", f"{output}.o", "-o", output)
    return output
