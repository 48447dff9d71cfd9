// A scope round a load, with a scope and a data marker in it.
.text
.globl phases
.type phases,@function
phases:
  s_mov_b32 m0, 6                   // 0x1000 enter tile
  s_ttracedata                      // 0x1004
  s_mov_b32 m0, 10                  // 0x1008 enter load
  s_ttracedata                      // 0x100c
  global_load_dword v1, v0, s[2:3]  // 0x1010
  s_waitcnt vmcnt(0)                // 0x1018
  s_mov_b32 m0, 1                   // 0x101c exit
  s_ttracedata                      // 0x1020
  s_mov_b32 m0, 12                  // 0x1024 size
  s_ttracedata                      // 0x1028
  s_mov_b32 m0, s4                  // 0x102c its value
  s_ttracedata                      // 0x1030
  s_mov_b32 m0, 1                   // 0x1034 exit
  s_ttracedata                      // 0x1038
  s_endpgm                          // 0x103c
.Lend:
.size phases, .Lend - phases

.section .sqtt_funcmap
.ascii "K:phases\n"
.ascii "U:1:tile\n"
.ascii "U:2:load\n"
.ascii "P:3:size\nR:3:extra_payload_count=1\n"
// More rows.
