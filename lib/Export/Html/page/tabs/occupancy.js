// Waves and hardware counters over time, and what limits the waves.
import { chart } from "../common/chart.js";
import { emptyNote, figures, h, section, sheet } from "../common/dom.js";
import { amount, fixed, withSpaces } from "../common/format.js";
import { linkTo } from "../common/route.js";
import { diagnosticList, table } from "../common/table.js";

/** @param {Occupancy} occupancy @param {Occupancy[]} others They share its axes. */
export function occupancyChart({ timeline, measured, limit }, others = []) {
  if (!timeline || !measured) return null;
  return chart({
    values: timeline.waves_per_simd,
    bucket: timeline.bucket_cycles,
    cycles: Math.max(measured.cycles, ...others.map((other) => other.measured?.cycles ?? 0)),
    reach: Math.max(
      ...others.map(
        (other) => other.limit?.waves_per_simd ?? other.measured?.peak_waves_per_simd ?? 0,
      ),
    ),
    unit: "waves a SIMD",
    height: 160,
    limit: limit?.waves_per_simd,
  });
}

/** @param {Views["counters"]} counters @param {number} cycles */
function counterCharts(counters, cycles) {
  if (!counters) {
    return emptyNote("The trace has none. On gfx9, record with --att-activity 8 to sample them.");
  }
  const { bucket_cycles: bucket, series } = counters;
  return series.map(({ name, total, rates }) => [
    h("h3", "", name, h("span", "dim", ` ${amount(total)} in all`)),
    total > 0 && chart({ values: rates, bucket, cycles, unit: `${name} a cycle`, height: 56 }),
  ]);
}

/** @param {Record<string, Resource>} resources */
function resourceTable(resources) {
  return table(Object.entries(resources), [
    { name: "waves a SIMD", number: ([, resource]) => resource.waves_per_simd },
    { name: "used", number: ([, resource]) => resource.used },
    { name: "allocated", number: ([, resource]) => resource.allocated },
    { name: "available", number: ([, resource]) => resource.available },
    { name: "for the next step", number: ([, resource]) => resource.for_next_step },
    { name: "resource", wide: true, cell: ([name]) => withSpaces(name) },
  ]);
}

/** @param {WaveLifetime[]} waves @param {string} name */
function lifetimeTable(waves, name) {
  return table(
    waves,
    [
      { name: "cycles", number: (row) => row.cycles },
      { name: "from", hint: "On its engine's clock", number: (row) => row.begin },
      {
        name,
        wide: true,
        cell: ({ engine, cu, unit_name, simd, slot, begin, cycles }) =>
          linkTo(
            "timeline",
            { slot: [engine, cu, simd, slot].join("."), cycle: begin + cycles / 2 },
            `Engine ${engine}, ${unit_name}, SIMD ${simd}, slot ${slot}`,
          ),
      },
      { name: "instructions", cell: (row) => (row.on_traced_simd ? "traced" : "not traced") },
    ],
    { limit: 5 },
  );
}

/** @param {NonNullable<Occupancy["durations"]>} durations */
function lifetimeDetail({ min, p50: median, p90, max, slowest, slowest_traced }) {
  return [
    figures(
      Object.entries({ min, median, p90, max }).map(([name, value]) => [name, amount(value)]),
    ),
    slowest_traced.length > 0 && lifetimeTable(slowest_traced, "the slowest traced waves"),
    slowest.some((wave) => !wave.on_traced_simd) &&
      lifetimeTable(slowest, "the slowest of all waves"),
  ];
}

/** @param {Views} views */
export function occupancyPage({ occupancy, occupancy_findings, counters, summary }) {
  const { measured, limit, tail, durations } = occupancy;
  if (!measured)
    return sheet(emptyNote("The trace has no wave."), diagnosticList(summary.findings));
  return sheet(
    section(
      "Waves over time",
      "Waves a SIMD, over the SIMDs that ran any. Each engine counts cycles from its own first wave.",
      figures([
        ["Mean", measured.mean_waves_per_simd !== null && fixed(measured.mean_waves_per_simd, 2)],
        ["Peak", amount(measured.peak_waves_per_simd)],
        ["Limit", amount(limit?.waves_per_simd)],
        ["Cycles", amount(measured.cycles)],
        ["Tail", tail && amount(tail.cycles)],
        ["Most to save by even work", tail && amount(tail.most_saved)],
      ]),
      occupancyChart(occupancy),
      diagnosticList(occupancy_findings),
    ),
    section(
      "Counters",
      counters ? "Events for each cycle of a compute unit, on the same axis." : "",
      counterCharts(counters, measured.cycles),
    ),
    section("The limit", occupancy.limit_description, limit && resourceTable(limit.resources)),
    durations && section("Cycles of a wave", "", lifetimeDetail(durations)),
    measured.engines.length > 1 &&
      section(
        "Engines",
        "",
        table(measured.engines, [
          { name: "engine", number: (row) => row.engine },
          { name: "waves", number: (row) => row.waves },
          { name: "cycles", number: (row) => row.cycles },
          { name: "waves a SIMD", number: (row) => row.mean_waves_per_simd },
          { name: "tail", number: (row) => row.tail_cycles },
          { name: "", wide: true, cell: () => "" },
        ]),
      ),
  );
}
