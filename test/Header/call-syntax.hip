// What compiles for the device with markers on also compiles for the host, and with markers off.
// DEFINE: %{check} = %hip --offload-arch=gfx942 -Wall -Wextra -pedantic -Wshadow -Werror -fsyntax-only %s
// RUN: for standard in 17 20; do for enabled in 0 1; do for side in device host; do \
// RUN:   %{check} -std=c++$standard -DSQTT_ENABLED=$enabled --offload-$side-only || exit 1; done; done; done

// Each argument is evaluated once if markers are on, and otherwise not at all.
// DEFINE: %{calls} = %hip %device --offload-arch=gfx942 -O2 -w -fpass-plugin=%plugin -S -emit-llvm %s -o -
// RUN: %{calls} > %t.ll && not grep 'call.*@counted' %t.ll
// RUN: %{calls} -DSQTT_ENABLED=1 | grep 'call.*@counted' | count 3
#include <sqtt/markers.h>

#define ANYWHERE __attribute__((host, device))
extern "C" ANYWHERE unsigned counted();
template <int A, int B> ANYWHERE unsigned sum() { return A + B; }
template <int A, int B> ANYWHERE constexpr const char *name() { return A < B ? "less" : "more"; }

struct Flags {
  unsigned Low : 4;
};

namespace user {
using ::sqtt_marker_point;

template <typename T> ANYWHERE void generic(T value) {
  SQTT_SCOPE(name<sizeof(T), 4>());
  sqtt_marker_data(name<1, sizeof(T)>(), value);
}

__attribute__((used)) ANYWHERE void calls(unsigned *p, Flags flags) {
  sqtt_marker_data("template", sum<1, 2>());
  ::sqtt_marker_enter("qualified");
  ::sqtt_marker_enter_id(sum<3, 4>());
  ::sqtt_marker_exit_id(7);
  ::sqtt_marker_exit("qualified");
  sqtt_marker_data("lambda", [&] { return p[0]; }());
  sqtt_marker_point([] { return "from a lambda"; }());
  uint32_t captured = p[0];
  [captured] { sqtt_marker_data("capture", captured); }();
  sqtt_marker_data("bit field", flags.Low);
  sqtt_marker_data("braces", unsigned{1});
  p[1] ? sqtt_marker_point("in an expression") : sqtt_marker_point(3U);
  generic(p[2]);

  sqtt_marker_data("once", counted());
  sqtt_marker_point(counted() ? "once" : "only");
  sqtt_marker_point(counted() & 3);
}
} // namespace user
