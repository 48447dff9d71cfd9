// In clang, a user's mistakes are ordinary diagnostics: status 1 and no output.
// RUN: rm -f %t.s
// DEFINE: %{compile} = %hip %device -O2 -gline-tables-only -DSQTT_ENABLED=1 -fpass-plugin=%plugin -S %s -o %t.s
// DEFINE: %{fails} = sh -c '"$@" 2>&1; echo status $?' - %{compile}
// DEFINE: %{check} = FileCheck %s --implicit-check-not='Stack dump'

// RUN: env SQTT_SHADER_CLOCK_BITS=30 %{fails} --offload-arch=gfx1201 | %{check} --check-prefixes=BITS,CHECK
// BITS: error: sqtt: bad value "30" for SQTT_SHADER_CLOCK_BITS
// RUN: env SQTT_INSTRUMENT_MEMORY=4:8 SQTT_TRACE_ADDRESSES=lds %{fails} --offload-arch=gfx942 | %{check} --check-prefixes=BOTH,CHECK
// BOTH: error: sqtt: instrument-memory (SQTT_INSTRUMENT_MEMORY) conflicts with trace-addresses
// RUN: %{fails} --offload-arch=gfx803 -w | %{check} --check-prefixes=OLD,CHECK
// OLD: diagnostics.hip:{{[0-9:]+}} error: sqtt: processor "gfx803" is unknown or unsupported
// RUN: %{fails} --offload-arch=gfx942 -Werror | %{check} --check-prefixes=NAME,CHECK
// RUN: not test -e %t.s

// RUN: %{compile} --offload-arch=gfx942 -w 2>&1 | count 0
#include <sqtt/markers.h>

__attribute__((global)) void k(const char *name) {
  // NAME: diagnostics.hip:[[@LINE+1]]:3: error: sqtt: the marker's name is not a string literal
  sqtt_marker_point(name);
}
// CHECK: 1 error generated
// CHECK: status 1
