#!/usr/bin/env bash
# Fills the current folder with the files that the manual's commands name: make_inputs.sh ROOT BUILD.
set -euo pipefail
root=$1
fixtures=$root/test/Inputs
# shellcheck source=/dev/null
source "$fixtures/fixtures.sh"

ln -s "$2" build
ln -s "$root"/{include,utils} .
cp "$root"/docs/examples/*.* .

# These are the two captures that docs/tasks/first-kernel.md makes.
for capture in 1:before 8:after; do
  sqtt-cc "$HIPCC" --offload-arch=gfx942 -O3 -DBATCH="${capture%:*}" -c columns.hip
  sqtt-run columns.o --group-size=256 --arg=zeros=65536 --arg=zeros=1024 --arg=i32=64 -o "${capture#*:}"
done

marked capture 's/\bphases\b/gemm/g' 's/1 # waves/4/'
trace se0.att
trace se1.att
object k.hsaco
"$HIPCC" --offload-arch=gfx942 --offload-device-only -O3 -I include transpose.hip -o kernel.hsaco
python3 "$fixtures/make_rgp.py" frame.rgp --trace se0.att 0 1 --object k.hsaco

cp reduce.hip kernel.hip
cp reduce.hip a.hip
echo 'int main() {}' >b.hip
cat a.hip b.hip | tee app.hip >app.cpp
touch app
chmod +x app

cat >k.hip <<'END'
#include <sqtt/markers.h>
extern "C" __attribute__((global)) void k(int *p) {
  SQTT_SCOPE("all");
  volatile int copy = p[__builtin_amdgcn_workitem_id_x()];
}
END
"$HIPCC" -x hip -I include --offload-device-only --offload-arch=gfx942 -O1 -gline-tables-only \
  -DSQTT_ENABLED=1 -S -emit-llvm k.hip -o k.ll
cp k.ll in.ll
cp k.ll triton.ll
