# shellcheck shell=bash
# For the tests of the whole loop. The caller defines `hip`, which compiles with the plugin.

# NAME [FLAG...]: compiles and runs spills.hip. The results must be those of the run `plain`.
build_and_run() {
  [[ -f in.bin ]] || seq 1 5000 >in.bin
  hip -O3 -Werror -gline-tables-only -fdebug-info-for-profiling "${@:2}" -o "$1.hsaco" &&
    sqtt-run "$1.hsaco" --group-size=32 --arg=buffer=in.bin --arg=zeros=128 --arg=u32=64 -o "$1" &&
    cmp "$1/arg1.bin" plain/arg1.bin
}

# NAME sum|max: how often the reloads of that run were executed.
reloads() {
  sqtt hotspots --json "$1" | python3 -c "
import json, sys
rows = json.load(sys.stdin)['dispatches'][0]['instructions']
print($2(row['hits'] for row in rows if row['instruction'].startswith('scratch_load')))"
}
