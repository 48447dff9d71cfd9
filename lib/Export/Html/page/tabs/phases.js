// The phases of the main loop, and the waves side by side during one of its iterations.
import { bar, h, section, sheet } from "../common/dom.js";
import { amount, pcText, percent } from "../common/format.js";
import { missingCodeSheet } from "../common/listing.js";
import { codeLink, lineLink } from "../common/route.js";
import { pcCell, table } from "../common/table.js";
import { noLoopNote } from "./loops.js";

/** @type {["matrix" | "vector" | "scalar" | "lds" | "load_store", string][]} */
const phaseUnits = [
  ["matrix", "matrix"],
  ["vector", "vector"],
  ["scalar", "scalar"],
  ["lds", "LDS"],
  ["load_store", "path"],
];

/** @param {Phase[]} phases */
function phaseTable(phases) {
  return table(
    phases,
    [
      { name: "pc", cell: ({ first }) => pcCell(first.pc) },
      { name: "phase", cell: ({ name, first }) => codeLink({ pc: first.pc, instruction: name }) },
      {
        name: "share",
        number: (row) => row.share,
        cell: (row) => bar(row.share, percent(row.share)),
      },
      { name: "p10", number: (row) => row.cycles?.p10 },
      { name: "median", number: (row) => row.cycles?.p50 },
      { name: "p90", number: (row) => row.cycles?.p90 },
      ...phaseUnits.map(([field, name]) => ({
        name,
        hint: "The part of the phase for which its wave holds this unit",
        number: (/** @type {Phase} */ row) => row.limits[field],
        cell: (/** @type {Phase} */ row) => row.limits[field] !== 0 && percent(row.limits[field]),
      })),
      { name: "mostly", wide: true, cell: ({ causes }) => causes[0]?.description },
      { name: "source", cell: ({ first }) => lineLink(first.source) },
    ],
    {
      limit: phases.length,
      below: ({ sketch, region }) =>
        h("span", "dim", sketch, " ", h("code", "", `--region ${region}`)),
    },
  );
}

/** @param {IterationCell} cell */
function activityCell({ activity, first, stalled_at, leaves_barrier }) {
  const at = stalled_at ?? first;
  const kinds = [
    stalled_at && "stalled",
    /M\d/.test(activity) && "multiplies",
    leaves_barrier && "released",
  ];
  return h(
    "span",
    {
      className: ["activity", ...kinds.filter(Boolean)].join(" "),
      title: at ? `${pcText(at.pc)} ${at.instruction}` : "",
    },
    at ? codeLink({ pc: at.pc, instruction: activity }) : activity,
  );
}

/** @param {ChartedIteration} iteration */
function iterationSection({ number, engine, begin, cycles, simds, waves, waves_left_out, rows }) {
  const chosen = waves.find(({ is_chosen }) => is_chosen);
  return section(
    "One iteration",
    `The median one is number ${amount(number)} of wave ${chosen?.wave} in engine ${engine}. It takes ${amount(cycles)} cycles, from cycle ${begin}. A column is a wave, as SIMD.slot, and a line is a barrier. Blue is matrix work, and pink a stall. M matrix, V vector, s scalar, R LDS read, W LDS write, L load, S store, X scratch.${waves_left_out ? ` Waves that are left out: ${waves_left_out}.` : ""}`,
    table(
      rows,
      [
        { name: "cycle", cell: ({ start }) => amount(start) },
        {
          name: "matrix pipe",
          hint: `How much of the row it worked, on SIMD ${simds.join(", ")}`,
          cell: ({ matrix }) =>
            h(
              "span",
              "pipes",
              matrix.map((share) => bar(share, "", "#009e73")),
            ),
        },
        ...waves.map(({ simd, slot, is_chosen }, i) => ({
          name: `${simd}.${slot}${is_chosen ? "*" : ""}`,
          cell: (/** @type {IterationRow} */ row) => activityCell(row.cells[i]),
        })),
      ],
      { limit: rows.length },
    ),
  );
}

/** @param {Views} views */
export function phasesPage(views) {
  const { loop, phases } = views.phases;
  const { iteration } = views.iteration;
  return (
    missingCodeSheet(views) ??
    sheet(
      loop
        ? section(
            "Phases",
            `The loop at ${pcText(loop.header)}, cut at barriers, priorities and runs of matrix instructions. The cycles are those of one wave.`,
            phaseTable(phases),
          )
        : noLoopNote(views),
      iteration && iterationSection(iteration),
    )
  );
}
