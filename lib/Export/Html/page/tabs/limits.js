// How near each unit is to its peak, and the chain of instructions that sets the duration.
import { bar, emptyNote, figures, h, section, sheet } from "../common/dom.js";
import { amount, counted, percent, scaled } from "../common/format.js";
import { roofline } from "../common/roofline.js";
import { codeLink } from "../common/route.js";
import { causeTable, codeColumnsOf, pcCell, table } from "../common/table.js";

/** @type {["matrix" | "vector" | "scalar" | "lds" | "load_store" | "device_memory", string][]} */
const units = [
  ["matrix", "matrix"],
  ["vector", "vector"],
  ["scalar", "scalar"],
  ["lds", "LDS"],
  ["load_store", "load and store path"],
  ["device_memory", "device memory"],
];

/** @param {RegionLimits} region */
function regionName({ kind, name }) {
  return name === null ? kind : `${kind} ${name}`;
}

/** @param {Limits} limits */
function deviceFigures({ device, regions: [whole], in_flight }) {
  const assumed = (/** @type {boolean} */ isAssumed) => (isAssumed ? " (assumed)" : "");
  return figures([
    ["GPU", device.product ? device.product + assumed(device.is_assumed) : "Unknown: give --gpu"],
    ["Clock", device.clock_hz && scaled(device.clock_hz, "Hz") + assumed(device.is_clock_assumed)],
    ["Time", whole.seconds && `${amount(1e6 * whole.seconds)} µs`],
    ["Bytes", whole.bytes_per_second && scaled(whole.bytes_per_second, "B/s")],
    ["FLOPs", whole.flops_per_second && scaled(whole.flops_per_second, "FLOP/s")],
    ["Latency", in_flight && counted(in_flight.latency, "cycle")],
  ]);
}

/** @param {RegionLimits[]} regions */
function regionTable(regions) {
  return table(regions, [
    {
      name: "part",
      wide: true,
      cell: (row) => [
        `${regions.indexOf(row) + 1}. `,
        codeLink({ pc: row.header, instruction: regionName(row) }) ?? regionName(row),
      ],
    },
    { name: "pc", cell: (row) => pcCell(row.header) },
    { name: "share", number: (row) => row.share, cell: (row) => percent(row.share) },
    ...units.map(([field, name]) => ({
      name,
      number: (/** @type {RegionLimits} */ row) => row[field],
      cell: (/** @type {RegionLimits} */ row) =>
        field === "device_memory" && row[field] === null && row.exceeds_memory
          ? "cached"
          : bar(row[field] ?? 0, percent(row[field]), row.nearest === field ? "#d55e0099" : ""),
    })),
  ]);
}

/** @param {BytesInFlight} inFlight */
function inFlightSection({ mean, most, needed }) {
  const rows = [
    { name: "on average", bytes: mean },
    { name: "at most", bytes: most },
    ...(needed === null ? [] : [{ name: "needed for the peak of device memory", bytes: needed }]),
  ];
  const whole = Math.max(most, needed ?? 0);
  return section(
    "Bytes in flight",
    "What one CU has asked for and not yet got. It needs the latency times its share of the bandwidth.",
    table(rows, [
      { name: "bytes", cell: ({ bytes }) => bar(bytes / whole, scaled(bytes, "B")) },
      { name: "in flight", wide: true, cell: ({ name }) => name },
    ]),
  );
}

/** @param {Limits} limits */
function rooflineSection({ device, regions }) {
  const maxPoints = 9;
  const peak = regions[0].peak_flops_per_second;
  // A point has the number of its row in the table, so the first that cannot be drawn ends them.
  const points = [];
  for (const region of regions.slice(0, maxPoints)) {
    const { flops_per_byte: intensity, flops_per_second: rate } = region;
    if (!intensity || !rate) break;
    points.push({ name: regionName(region), intensity, rate });
  }
  if (!points.length || !peak || !device.peak_bytes_per_second) return null;
  return section(
    "Roofline",
    "TFLOP/s against FLOPs a byte, for the parts in the table. The slope is the peak of device memory, and the flat roof that of this kernel's arithmetic. Only cache hits can lift a point above the slope.",
    roofline(points, device.peak_bytes_per_second, peak),
  );
}

/** @param {CriticalPath} path */
function pathSections({ replay, causes, chain, repetitions }) {
  if (!replay) return null;
  const longest = Math.max(...chain.map(({ cycles }) => cycles));
  return [
    section(
      "The critical path",
      `The chain that sets the ${amount(replay.replayed_cycles)} cycles of ${counted(replay.waves, "replayed wave")}.`,
      causeTable(causes, replay.replayed_cycles, "cause"),
    ),
    section(
      repetitions > 1 ? `One of its ${amount(repetitions)} repetitions` : "Its links",
      "Each link begins where the one above ends.",
      table(
        chain,
        [
          { name: "cycles", cell: ({ cycles }) => bar(cycles / longest, amount(cycles)) },
          { name: "SIMD", cell: ({ simd }) => String(simd) },
          {
            name: "link",
            cell: (link) =>
              link.cause === "run" ? counted(link.instructions, "instruction") : link.description,
          },
          ...codeColumnsOf("ends at", (/** @type {ChainLink} */ link) => link.to),
        ],
        { limit: chain.length },
      ),
    ),
  ];
}

/** @param {Views} views */
export function limitsPage({ limits, critical_path }) {
  if (!limits.regions.length) return sheet(emptyNote("No instruction was traced."));
  return sheet(
    section(
      "Limits",
      "How near each unit is to its peak, if all lanes are active. The nearest is marked.",
      deviceFigures(limits),
      regionTable(limits.regions),
      !limits.device.are_bytes_given &&
        h(
          "p",
          "caption",
          "A trace does not show cache hits, so device memory counts every byte that was asked for. --bytes gives the true traffic. The other limits are hard.",
        ),
    ),
    rooflineSection(limits),
    limits.in_flight && inFlightSection(limits.in_flight),
    pathSections(critical_path),
  );
}
