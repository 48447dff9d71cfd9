// Each loop's iterations, and its use of the matrix pipe.
import { emptyNote, figures, fill, h, notFoundNote, section, sheet } from "../common/dom.js";
import { amount, pcText, percent } from "../common/format.js";
import { listingOf, missingCodeSheet } from "../common/listing.js";
import { codeLink, lineLink, linkTo } from "../common/route.js";
import { causeTable, pcCell, shareColumn, table } from "../common/table.js";

/** @param {Region} region @param {[string, Child][]} first */
function regionDetail(region, first) {
  /** @param {number | null} value */
  const rate = (value) => Boolean(value) && amount(value);
  return [
    figures([
      ...first,
      ["Matrix efficiency", region.matrix_efficiency !== null && percent(region.matrix_efficiency)],
      ["Matrix FLOPs a SIMD-cycle", rate(region.matrix_flops_per_cycle)],
      ["Memory bytes a SIMD-cycle", rate(region.memory_bytes_per_cycle)],
      ["LDS bytes a SIMD-cycle", rate(region.lds_bytes_per_cycle)],
    ]),
    h(
      "p",
      {
        className: "sketch",
        title:
          "Its instructions in runs. M: matrix, V: vector, L and S: loads and stores, R and W: LDS reads and writes",
      },
      region.sketch,
    ),
    region.matrix_gaps.length > 0 &&
      causeTable(
        region.matrix_gaps,
        region.matrix_gap_cycles,
        "the matrix pipe waited for",
        "of gaps",
      ),
  ];
}

/** @param {Loop} loop @param {number} whole */
function loopSection(loop, whole) {
  return section(
    `The loop at ${pcText(loop.header)}`,
    "",
    h("p", "links", codeLink({ pc: loop.header, instruction: "Its code" }), lineLink(loop.source)),
    regionDetail(loop, [
      ["Before it", loop.cycles_before !== null && percent(loop.cycles_before, whole)],
      ["In it", percent(loop.cycles, whole)],
      ["After it", loop.cycles_after !== null && percent(loop.cycles_after, whole)],
    ]),
  );
}

/** @param {Loop[]} loops @param {number} whole @param {Loop} selected */
function loopTable(loops, whole, selected) {
  return table(
    loops,
    [
      shareColumn("share", (row) => row.cycles, whole, "With inner loops and callees"),
      { name: "waves", number: (row) => row.waves },
      { name: "trips", hint: "The median", number: (row) => row.trips?.p50 },
      { name: "first", number: (row) => row.first_iteration?.p50 },
      { name: "p10", number: (row) => row.later_iterations?.p10 },
      { name: "median", number: (row) => row.later_iterations?.p50 },
      { name: "p90", number: (row) => row.later_iterations?.p90 },
      {
        name: "matrix",
        number: (row) => row.matrix_efficiency,
        cell: (row) => percent(row.matrix_efficiency),
      },
      {
        name: "loop",
        wide: true,
        cell: ({ header }) => linkTo("loops", { pc: pcText(header) }, pcText(header)),
      },
      { name: "inside", cell: (row) => pcCell(row.parent) },
      { name: "source", cell: (row) => lineLink(row.source) },
    ],
    { selected },
  );
}

/** @param {Views} views @returns {Shown} */
export function loopsPage(views) {
  const { loops, whole_kernel } = views.loops;
  const { total, main_loop } = views.summary;
  const [ranking, detail] = [h("div", ""), h("div", "")];
  /** @type {Loop | undefined} */
  let shownLoop;
  return (
    missingCodeSheet(views) ?? {
      ...sheet(
        section(
          "Loops",
          "Cycles of an iteration: the first of each visit, then the others.",
          loops.length ? ranking : noLoopNote(views),
        ),
        detail,
        whole_kernel &&
          section(
            views.loops.part.description ? "The selected part" : "The whole kernel",
            "",
            regionDetail(whole_kernel, []),
          ),
      ),
      select(params) {
        const listing = listingOf(views);
        const pc = params.get("pc");
        const named = listing.loops.get(pcText(listing.codeAt(pc)?.loop ?? null));
        const loop = named ?? listing.loops.get(pcText(main_loop?.header ?? null)) ?? loops[0];
        if (loop !== shownLoop) fill(ranking, loopTable(loops, total.cycles, loop));
        shownLoop = loop;
        fill(
          detail,
          pc && !named && notFoundNote(`No loop that ran has an instruction at ${pc}.`),
          loop && loopSection(loop, total.cycles),
        );
        if (pc) detail.scrollIntoView({ block: "nearest" });
      },
    }
  );
}

/** @param {Views} views */
export function noLoopNote({ loops }) {
  return emptyNote(
    loops.part.description
      ? "No iteration of a loop begins in the selected part."
      : "No traced wave ran a loop.",
  );
}
