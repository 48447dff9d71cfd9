// Two captures side by side.
import { partitionPoint } from "../common/algorithms.js";
import { index, jsonOf, viewsOf } from "../common/data.js";
import { bar, h, section, sheet } from "../common/dom.js";
import { amount, pcText, percent } from "../common/format.js";
import { VirtualList } from "../common/list.js";
import { codeLink, lineLink, linkTo } from "../common/route.js";
import { diagnosticList, table } from "../common/table.js";
import { occupancyChart } from "./occupancy.js";

/** @import { Column } from "../common/table.js" */

/** @param {{cycles: Change}[]} rows */
function maxCyclesOf(rows) {
  return rows.reduce((max, { cycles }) => Math.max(max, cycles.before, cycles.after), 0);
}

/** @param {Change} change */
function changeText({ before, after, changed }) {
  if (!changed) return h("span", "dim", after === before ? "0" : "noise");
  const size = Math.abs(after - before);
  const text = `${after < before ? "▼ −" : "▲ +"}${amount(size)}`;
  return h(
    "span",
    after < before ? "good" : "bad",
    text,
    before > 0 && ` (${percent(size, before)})`,
  );
}

/**
 * @template {{cycles: Change}} Row
 * @param {Row[]} rows
 * @param {Column<Row>[]} columns
 */
function changeTable(rows, columns, hasBars = true) {
  const maxCycles = maxCyclesOf(rows);
  const sides = /** @type {const} */ (["before", "after"]).map((name) => ({
    name,
    number: (/** @type {Row} */ row) => row.cycles[name],
    cell: (/** @type {Row} */ row) =>
      bar(hasBars ? row.cycles[name] / maxCycles : 0, amount(row.cycles[name])),
  }));
  return table(
    rows,
    [
      ...sides,
      {
        name: "change",
        number: ({ cycles }) => cycles.after - cycles.before,
        cell: (row) => changeText(row.cycles),
      },
      ...columns,
    ],
    { limit: 10 },
  );
}

/**
 * @template T
 * @param {(side: T, params: Params) => Child} cell
 * @returns {Column<Pair<T>>[]}
 */
function sideColumns(cell) {
  return /** @type {const} */ (["before", "after"]).map((name, dispatch) => ({
    name: `${name}:`,
    wide: true,
    cell: (row) =>
      row[name] ? cell(row[name], { of: dispatch }) : h("span", "tag", dispatch ? "gone" : "new"),
  }));
}

/** @param {ComparedInstruction | null} a @param {ComparedInstruction | null} b */
function codeOrder(a, b) {
  return a && b ? a.pc.code_object - b.pc.code_object || a.pc.address - b.pc.address : 0;
}

/**
 * Returns the instructions that did not move. They are the longest subsequence of `pairs` whose
 * second sides are in order too.
 * @param {Pair<ComparedInstruction>[]} pairs
 */
function unmoved(pairs) {
  /** @typedef {{pair: Pair<ComparedInstruction>, before: Chain | undefined}} Chain */
  /** For each length, the chain that ends earliest. @type {Chain[]} */
  const ends = [];
  for (const pair of pairs.filter((pair) => pair.after)) {
    const i = partitionPoint(
      0,
      ends.length,
      (length) => codeOrder(ends[length].pair.after, pair.after) > 0,
    );
    ends[i] = { pair, before: ends[i - 1] };
  }
  const kept = new Set();
  for (let link = ends.at(-1); link; link = link.before) kept.add(link.pair);
  return kept;
}

/**
 * Sorts `pairs` in the order of the first listing, with new code where the second has it.
 * @param {Pair<ComparedInstruction>[]} pairs
 */
function inCodeOrder(pairs) {
  const added = pairs.filter((pair) => !pair.before).sort((a, b) => codeOrder(b.after, a.after));
  const existing = pairs
    .filter((pair) => pair.before)
    .sort((a, b) => codeOrder(a.before, b.before));
  const anchors = unmoved(existing);
  const merged = [];
  for (const pair of existing) {
    while (anchors.has(pair) && codeOrder(added.at(-1)?.after ?? null, pair.after) < 0)
      merged.push(...added.splice(-1));
    merged.push(pair);
  }
  return merged.concat(added.reverse());
}

/** @param {Pair<ComparedInstruction>[]} pairs */
function pairedListing(pairs) {
  const rows = inCodeOrder(pairs);
  const maxCycles = maxCyclesOf(pairs);
  /** @param {ComparedInstruction | null} code @param {number} cycles @param {number} dispatch */
  const side = (code, cycles, dispatch) => [
    h("span", "", code && bar(cycles / maxCycles, amount(cycles))),
    h("span", code ? "text" : "text absent", codeLink(code, { of: dispatch })),
  ];
  const list = new VirtualList("Both listings", (i) => {
    const { before, after, cycles } = rows[i];
    const change = h("span", "", cycles.changed && changeText(cycles));
    return h("div", "row", side(before, cycles.before, 0), side(after, cycles.after, 1), change);
  });
  const heads = ["cycles", "before", "cycles", "after", "change"].map((name) =>
    h("span", "", name),
  );
  return {
    element: h("div", "pane paired", h("div", "row head", heads), list.element),
    select() {
      list.resize(rows.length);
      list.reveal(rows.indexOf(pairs[0]));
    },
  };
}

/** @param {Comparison} data */
function verdictSection({
  verdict,
  dispatch_cycles,
  dispatch_seconds: time,
  wave_cycles,
  differences,
}) {
  const { before, after, noise } = dispatch_cycles ?? wave_cycles;
  const size = percent(Math.abs(after - before), before);
  /** @type {Record<string, string>} */
  const titles = {
    unknown: "No verdict, because data was lost",
    same: "No change beyond noise",
    faster: `The second is faster: ${size} fewer cycles`,
    slower: `The second is slower: ${size} more cycles`,
  };
  const totals = [
    { name: "cycles of the dispatch", cycles: dispatch_cycles },
    {
      name: "microseconds of the dispatch",
      cycles: time && { ...time, before: 1e6 * time.before, after: 1e6 * time.after },
    },
    { name: "cycles of a wave", cycles: wave_cycles },
  ].flatMap(({ name, cycles }) => (cycles ? { name, cycles } : []));
  return section(
    titles[verdict],
    `Noise is up to ${percent(noise, before)}.`,
    differences.length > 0 &&
      h(
        "p",
        "finding note",
        `The captures differ in ${differences.join(", and in ")}. Check that they do the same work.`,
      ),
    changeTable(totals, [{ name: "in all", wide: true, cell: (row) => row.name }], false),
  );
}

/** @param {Comparison} data @param {Views[]} both */
function sideCards(data, both) {
  const occupancies = both.map(({ occupancy }) => occupancy);
  const cards = [data.before, data.after].map((side, dispatch) =>
    h(
      "div",
      "",
      h(
        "h3",
        "",
        linkTo("overview", { of: dispatch }, dispatch ? "After" : "Before"),
        " ",
        index.dispatches[dispatch].kernel,
      ),
      h(
        "p",
        "caption",
        `${both[dispatch].title}. ${amount(side.waves_covered)} of ${amount(side.waves.seen)} waves are compared. Waves a SIMD:`,
      ),
      occupancyChart(occupancies[dispatch], occupancies),
      diagnosticList(side.findings.filter((diagnostic) => diagnostic.severity === "warning")),
    ),
  );
  return h("section", "sides", cards);
}

/** @returns {Promise<Shown>} */
export async function comparisonPage() {
  /** @type {Comparison} */
  const data = await jsonOf(index.comparison ?? 0);
  const listing = pairedListing(data.instructions);
  /** @param {ComparedLoop} loop @param {Params} params */
  const loopCell = ({ header, source, iterations_per_wave, matrix_efficiency }, params) => [
    linkTo("loops", { pc: pcText(header), ...params }, pcText(header)),
    `, ${amount(iterations_per_wave)} trips`,
    matrix_efficiency !== null && `, matrix ${percent(matrix_efficiency)}`,
    " ",
    lineLink(source, params),
  ];
  return {
    ...sheet(
      verdictSection(data),
      sideCards(data, await Promise.all([viewsOf(0), viewsOf(1)])),
      section(
        "Causes",
        "Exposed cycles for each wave.",
        changeTable(data.causes, [{ name: "cause", wide: true, cell: (row) => row.description }]),
      ),
      data.loops.length > 0 &&
        section("Loops", "Cycles of an iteration.", changeTable(data.loops, sideColumns(loopCell))),
      data.lines.length > 0 &&
        section(
          "Source lines",
          "Cycles in a wave.",
          changeTable(data.lines, sideColumns(lineLink)),
        ),
      data.instructions.length > 0 &&
        section(
          "Instructions",
          "Cycles in a wave: the largest changes, and then both listings, aligned.",
          changeTable(data.instructions, sideColumns(codeLink)),
          listing.element,
        ),
    ),
    select: listing.select,
  };
}
