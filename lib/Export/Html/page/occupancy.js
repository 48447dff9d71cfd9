// Waves and hardware counters over time, and what limits the waves.
import { chart } from "./chart.js";
import { figures, h, nothing, section, sheet } from "./dom.js";
import { amount, spaced } from "./format.js";
import { linkTo } from "./route.js";
import { findingList, table } from "./table.js";

/** @param {Occupancy} occupancy @param {Occupancy[]} others They share its axes. */
export function occupancyChart({ timeline, measured, limit }, others = []) {
  if (!timeline || !measured) return null;
  return chart({
    values: timeline.waves_per_simd,
    bucket: timeline.bucket_cycles,
    cycles: Math.max(measured.cycles, ...others.map((own) => own.measured?.cycles ?? 0)),
    reach: Math.max(
      ...others.map((own) => own.limit?.waves_per_simd ?? own.measured?.peak_waves_per_simd ?? 0),
    ),
    unit: "waves a SIMD",
    height: 160,
    limit: limit?.waves_per_simd,
  });
}

/** @param {Views["counters"]} counters @param {number} cycles */
function counterCharts(counters, cycles) {
  if (!counters) {
    return nothing("The trace has none. On gfx9, record with --att-activity 8 to sample them.");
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
    { name: "waves a SIMD", number: ([, own]) => own.waves_per_simd },
    { name: "used", number: ([, own]) => own.used },
    { name: "allocated", number: ([, own]) => own.allocated },
    { name: "available", number: ([, own]) => own.available },
    { name: "for the next step", number: ([, own]) => own.for_next_step },
    { name: "resource", wide: true, cell: ([name]) => spaced(name) },
  ]);
}

/** @param {NonNullable<Occupancy["durations"]>} durations */
function livesDetail({ min, p50: median, p90, max, slowest }) {
  return [
    figures(
      Object.entries({ min, median, p90, max }).map(([name, value]) => [name, amount(value)]),
    ),
    table(slowest, [
      { name: "cycles", number: (row) => row.cycles },
      { name: "from", number: (row) => row.begin },
      {
        name: "the slowest waves",
        wide: true,
        cell: ({ engine, cu, simd, slot, begin, cycles }) =>
          linkTo(
            "timeline",
            { slot: [engine, cu, simd, slot].join("."), cycle: begin + cycles / 2 },
            `Engine ${engine}, unit ${cu}, SIMD ${simd}, slot ${slot}`,
          ),
      },
    ]),
  ];
}

/** @param {Views} views */
export function occupancyPage({ occupancy, occupancy_findings, counters, words, summary }) {
  const { measured, limit, tail, durations } = occupancy;
  if (!measured) return sheet(nothing("The trace has no wave."), findingList(summary.findings));
  return sheet(
    section(
      "Waves over time",
      "Waves a SIMD, over the SIMDs that ran any. Each engine counts cycles from its own first wave.",
      figures([
        ["Mean", measured.mean_waves_per_simd?.toFixed(1)],
        ["Peak", amount(measured.peak_waves_per_simd)],
        ["Limit", amount(limit?.waves_per_simd)],
        ["Cycles", amount(measured.cycles)],
        ["Tail", tail && amount(tail.cycles)],
        ["Most to save by even work", tail && amount(tail.most_saved)],
      ]),
      occupancyChart(occupancy),
      findingList(occupancy_findings),
    ),
    section(
      "Counters",
      counters ? "Events for each cycle of a compute unit, on the same axis." : "",
      counterCharts(counters, measured.cycles),
    ),
    section("The limit", words.limit, limit && resourceTable(limit.resources)),
    durations && section("Cycles of a wave", "", livesDetail(durations)),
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
