"""Kernels with and without markers, and how to compile them with no GPU."""

import sqtt
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def matmul(a, b, c, n, k, BLOCK: tl.constexpr):
    rows = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    columns = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)
    depth = tl.arange(0, BLOCK)
    total = tl.zeros((BLOCK, BLOCK), tl.float32)
    for step in range(0, k, BLOCK):
        with sqtt.triton.scope("load"):
            x = tl.load(a + rows[:, None] * k + (step + depth)[None, :])
            y = tl.load(b + (step + depth)[:, None] * n + columns[None, :])
        with sqtt.triton.scope("multiply"):
            total += tl.dot(x, y)
    with sqtt.triton.scope("store $0 é%41"):
        tl.store(c + rows[:, None] * n + columns[None, :], total.to(tl.float16))


@triton.jit
def attention(a, b, c, n, k, BLOCK: tl.constexpr):
    rows, depth = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK), tl.arange(0, BLOCK)
    query = tl.load(a + rows[:, None] * BLOCK + depth[None, :], mask=rows[:, None] < n, other=0.0)
    peak = tl.full((BLOCK,), float("-inf"), tl.float32)
    weight, total = tl.zeros((BLOCK,), tl.float32), tl.zeros((BLOCK, BLOCK), tl.float32)
    for step in range(0, k, BLOCK):
        sqtt.triton.data("step", step)
        tile = b + (step + depth)[:, None] * BLOCK + depth[None, :]
        scores = tl.dot(query, tl.trans(tl.load(tile))) * 0.1
        with sqtt.triton.scope("softmax"):
            higher = tl.maximum(peak, tl.max(scores, 1))
            shares, fading = tl.exp(scores - higher[:, None]), tl.exp(peak - higher)
            weight, peak = weight * fading + tl.sum(shares, 1), higher
        total = total * fading[:, None] + tl.dot(shares.to(tl.float16), tl.load(tile + k * BLOCK))
    sqtt.triton.point("done")
    tl.store(c + rows[:, None] * BLOCK + depth[None, :], (total / weight[:, None]).to(tl.float16))


@triton.jit
def sums(a, b, c, n, k, BLOCK: tl.constexpr):
    places = tl.arange(0, BLOCK)
    total = tl.zeros((BLOCK,), tl.float32)
    for step in tl.range(0, k, num_stages=2):
        sqtt.triton.data("step", step)
        with sqtt.triton.scope("add"):
            total += tl.load(a + step * BLOCK + places).to(tl.float32) * 0.1
    tl.store(c + places, (total + tl.sum(total)).to(tl.float16))


@triton.jit
def fetch(places, NAME: tl.constexpr):
    with sqtt.triton.scope(NAME):
        values = tl.load(places)
    return values


@triton.jit
def pairs(a, b, c, n, k, BLOCK: tl.constexpr):
    places = tl.arange(0, BLOCK)
    with sqtt.triton.scope("outer"), sqtt.triton.scope("inner"):
        total = fetch(a + places, "left") + fetch(b + places, "right")
    tl.store(c + places, total)


def target_of(processor):
    return GPUTarget("hip", processor, 64 if processor.startswith("gfx9") else 32)


def compile_for(processor, kernel, block=64):
    signature = dict.fromkeys("abc", "*fp16") | {"n": "i32", "k": "i32", "BLOCK": "constexpr"}
    # With these, Triton uses buffer instructions, and on gfx950 loads straight to LDS.
    facts = {(index,): [["tt.divisibility", 16], ["tt.pointer_range", 32]] for index in range(3)}
    facts |= {(index,): [["tt.divisibility", 16]] for index in (3, 4)}
    source = triton.compiler.ASTSource(kernel, signature, {"BLOCK": block}, facts)
    return triton.compile(source, target=target_of(processor))
