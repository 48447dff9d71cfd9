"""Which element of a matrix each lane holds in each slot of its registers.

The emulator finds a lane for each element. This goes the other way, and shares no table with it.
"""

import numpy as np


def upper_halves_second(group):
    """In a wave of 64 on gfx12, lanes 32 to 63 take over half of what the others would hold."""
    return group % 2 * 2 + group // 2


def depth_on_gfx12(inst, role, group, slot):
    if inst.lanes == 32:
        run = inst.k // (4 if inst.bits[role] == 16 else 2)
        return slot // run * 2 * run + group * run + slot % run
    if inst.bits[role] == 16:
        return group * inst.k // 4 + slot
    return upper_halves_second(group) * inst.k // 4 + slot


def factor_places(inst, role):
    """Return the block, the line and the K of each lane and slot. A sparse A counts its zeros."""
    groups = inst.lanes // (inst.side * inst.blocks)
    # The lower lanes hold all of an operand that has under 32 bits for each of 64 lanes.
    stored_bits = inst.k * inst.bits[role] // (2 if inst.is_sparse and role == "a" else 1)
    is_short = inst.generation == 12 and stored_bits < 32 * groups
    slots = inst.k if inst.generation == 11 else inst.k // (2 if is_short else groups)
    lane, slot = np.indices((inst.lanes, slots))
    group = lane // (inst.side * inst.blocks)
    is_wide = inst.generation == 9 and slots * inst.bits[role] == 256
    if inst.generation == 11:
        depth = slot
    elif inst.generation == 12 and not is_short:
        depth = depth_on_gfx12(inst, role, group, slot)
    elif is_wide and not (inst.is_sparse and role == "a"):
        # Each four registers hold a piece of one half of K.
        half = slots // 2
        depth = slot // half * inst.k // 2 + group * half + slot % half
    else:
        depth = (group * slots + slot) % inst.k
    return lane // inst.side % inst.blocks, lane % inst.side, depth


def sum_places(inst):
    """Return the block, the row and the column of each lane and slot."""
    slots = inst.blocks * inst.side**2 // inst.lanes
    lane, slot = np.indices((inst.lanes, slots))
    group, block = lane // inst.side, slot // max(inst.side**2 // 64, 1) % inst.blocks
    if inst.generation == 11:
        row = slot * inst.lanes // 16 + group
    elif inst.generation == 12:
        row = (group if inst.lanes == 32 else upper_halves_second(group)) * slots + slot
    elif inst.side == 4:
        block, row = (group % 4, group // 4) if inst.types["d"] == "f64" else (group, slot)
    elif inst.side == 16:
        row = 4 * slot + group if inst.types["d"] == "f64" else 4 * group + slot % 4
    else:
        row = slot % 16 // 4 * 8 + 4 * group + slot % 4
    return block, row, lane % inst.side
