// The first page: whether to trust the capture, where the cycles went, and what to try.
import { emptyNote, figures, h, section, sheet } from "../common/dom.js";
import { amount, counted, fixed, pcText, percent } from "../common/format.js";
import { listingOf } from "../common/listing.js";
import { codeLink, lineLink, linkTo } from "../common/route.js";
import { causeTable, costColumns, diagnosticList, pcCell, table } from "../common/table.js";

/** @import { Column } from "../common/table.js" */

/** @param {Views} views */
function trustSection({ summary, title, marker_warnings }) {
  const isSound = summary.trusted && !marker_warnings.length;
  const { exact, recovered, unknown } = summary.pcs;
  const verdict = isSound ? "✓ Sound" : "⚠ See the warnings";
  const loop = summary.main_loop;
  const efficiency = loop?.matrix_efficiency ?? summary.matrix_efficiency;
  const mean = summary.occupancy.mean_waves_per_simd;
  const limit = summary.occupancy_limit === null ? "" : ` of ${summary.occupancy_limit}`;
  return h(
    "section",
    { id: "trust" },
    figures([
      ["Trust", h("span", isSound ? "good" : "bad", verdict)],
      ["Waves traced", `${amount(summary.waves.traced)} of ${amount(summary.waves.seen)}`],
      ["Instructions", amount(summary.instruction_records)],
      ["Matched to code", percent(exact + recovered, exact + recovered + unknown)],
      ["Waves a SIMD", mean !== null && linkTo("occupancy", {}, fixed(mean, 1) + limit)],
      ["In the main loop", loop && linkTo("loops", {}, percent(loop.cycles, summary.total.cycles))],
      ["Matrix efficiency", efficiency !== null && linkTo("loops", {}, percent(efficiency))],
      ["Clock", summary.clock_hz !== null && `${fixed(summary.clock_hz / 1e9, 2)} GHz`],
    ]),
    h("p", "caption", `${title}. ${summary.sample}`),
    diagnosticList([...marker_warnings, ...summary.findings]),
  );
}

/** @param {Verdict} verdict */
function boundSection({ text, caveats }) {
  return h(
    "section",
    { id: "bound" },
    h("h3", "", text, " ", linkTo("limits", {}, "See the limits")),
    caveats.map((caveat) => h("p", "finding", caveat)),
  );
}

/** @param {Gain | null} gain */
function gainBadge(gain) {
  if (!gain) return h("div", "gain", h("b", "", "?"), "to gain");
  const [low, high] = [gain.low, gain.high].map((share) => fixed(100 * share, 0));
  return h("div", "gain", h("b", "", low === high ? `${high}%` : `${low}–${high}%`), "to gain");
}

/** Advice puts code between backticks. @param {string} text */
function withCode(text) {
  return text.split(/`([^`]*)`/).map((part, i) => (i % 2 ? h("code", "", part) : part));
}

/** @param {Advice} advice */
function adviceCard({ kind, page, problem, evidence, cure, gain, at }) {
  const selection =
    page === "memory"
      ? { worst: kind === "bank_conflict" ? "lds" : "device" }
      : { pc: at && pcText(at.pc) };
  return h(
    "li",
    "advice",
    gainBadge(gain),
    h(
      "div",
      "",
      h("h3", "", withCode(problem)),
      h("p", "", withCode(evidence)),
      h("p", "", h("b", "", "Try: "), withCode(cure)),
      h(
        "p",
        "links",
        pcCell(at?.pc),
        codeLink(at),
        lineLink(at?.source),
        at && linkTo("timeline", { pc: pcText(at.pc) }, "In the timeline"),
        linkTo(page, selection, `More under ${page}`),
      ),
    ),
  );
}

/** @param {Views} views */
function hottestTable(views) {
  const { instructions = [], categories = [] } = views.hotspots;
  /** @type {Column<Cost & {exposed: number | null}>[]} */
  const costs = [...costColumns(views), { name: "cycles", number: (row) => row.cycles }];
  if (!instructions.some((row) => row.pc)) {
    return table(categories, [
      ...costs,
      { name: "hits", number: (row) => row.hits },
      { name: "category", wide: true, cell: (row) => row.category },
    ]);
  }
  const listing = listingOf(views);
  return table(
    instructions,
    [
      ...costs,
      {
        name: "runs",
        hint: "How often a wave executed it",
        number: (row) => listing.codeAt(pcText(row.pc))?.runs,
      },
      { name: "pc", cell: (row) => pcCell(row.pc) },
      { name: "instruction", wide: true, cell: (row) => codeLink(row) ?? "(no pc)" },
      { name: "source", cell: (row) => lineLink(row.user_source ?? row.source[0]) },
    ],
    { limit: 10 },
  );
}

/** @param {Views} views */
export function overviewPage(views) {
  const { simds, causes, total, verdict } = views.summary;
  const { advice } = views.advise;
  const hasCode = views.annotate.functions.length > 0;
  return sheet(
    verdict && boundSection(verdict),
    trustSection(views),
    simds.cycles > 0 &&
      section(
        "Where the cycles went",
        `The ${amount(simds.cycles)} cycles of ${counted(simds.count, "traced SIMD")}. Each has one cause.`,
        causeTable(causes, simds.cycles, "cause"),
      ),
    (hasCode || advice.length > 0) &&
      section(
        "Most worth trying",
        "Gains are estimates of the share of the time, and do not add up.",
        advice.length ? h("ol", "", advice.map(adviceCard)) : emptyNote("Nothing stands out."),
      ),
    total.hits > 0 &&
      section("Hotspots", "Shader cycles, summed over the traced waves.", hottestTable(views)),
  );
}
