// Two captures side by side.
import { partitionPoint } from "../common/algorithms.js";
import { index, jsonOf, sideNames, viewsOf } from "../common/data.js";
import { bar, emptyNote, h, section, sheet } from "../common/dom.js";
import { amount, counted, lineText, pcText, percent } from "../common/format.js";
import { VirtualList } from "../common/list.js";
import { codeLink, lineLink, linkTo } from "../common/route.js";
import { diagnosticList, pcCell, table } from "../common/table.js";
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
    before > 0 && ` (${percent(size / before)})`,
  );
}

/** @param {{cycles: Change, for_equal_work?: Change | null}} row */
function judged({ cycles, for_equal_work }) {
  return for_equal_work ?? cycles;
}

/**
 * @template {{cycles: Change, for_equal_work?: Change | null}} Row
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
        name: "scaled",
        hint: "What the second capture takes for as much work as the first did",
        number: (row) => row.for_equal_work?.after,
        cell: (row) => row.for_equal_work && amount(row.for_equal_work.after),
      },
      {
        name: "change",
        number: (row) => judged(row).after - judged(row).before,
        cell: (row) => changeText(judged(row)),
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
function movedPairs(pairs) {
  const inBoth = pairs.filter((pair) => pair.before && pair.after);
  const anchors = unmoved(inBoth.toSorted((a, b) => codeOrder(a.before, b.before)));
  return new Set(inBoth.filter((pair) => !anchors.has(pair)));
}

/** @param {Pair<ComparedInstruction>[]} pairs @param {Set<Pair<ComparedInstruction>>} moved */
function pairedListing(pairs, moved) {
  const rows = inCodeOrder(pairs);
  const maxCycles = maxCyclesOf(pairs);
  /** @param {ComparedInstruction | null} code */
  const addressOf = (code) => code?.pc.address.toString(16) ?? "";
  /** @param {ComparedInstruction | null} code @param {number} cycles @param {number} dispatch */
  const side = (code, cycles, dispatch) => [
    h("span", "", code && bar(cycles / maxCycles, amount(cycles))),
    h("span", "dim", addressOf(code)),
    h("span", code ? "text" : "text absent", codeLink(code, { of: dispatch })),
    h("span", { className: "dim", title: lineText(code?.source) }, code?.source?.line),
  ];
  const list = new VirtualList("Both listings", (i) => {
    const { before, after, cycles } = rows[i];
    return h(
      "div",
      "row",
      side(before, cycles.before, 0),
      side(after, cycles.after, 1),
      h("span", "bad", moved.has(rows[i]) && "moved"),
      h("span", "", judged(rows[i]).changed && changeText(judged(rows[i]))),
    );
  });
  const heads = [
    ["before", "after"].map((name) => [
      h("span", "", "cycles"),
      h("span", "", "address"),
      h("span", "text", name),
      h("span", "", "line"),
    ]),
    h("span", ""),
    h("span", "", "change"),
  ];
  const element = h("div", "pane paired", h("div", "row head", heads), list.element);
  const digits = rows.reduce(
    (most, { before, after }) => Math.max(most, addressOf(before).length, addressOf(after).length),
    "address".length,
  );
  element.style.setProperty("--address", `${digits + 1}ch`);
  let isLaidOut = false;
  return {
    element,
    select() {
      if (isLaidOut) return;
      isLaidOut = true;
      list.resize(rows.length);
      list.reveal(rows.indexOf(pairs[0]));
    },
  };
}

/** @param {ComparedInstruction} code @param {Params} params */
function comparedCodeCell(code, params) {
  return [
    codeLink(code, params),
    h("div", "", pcCell(code.pc), " ", lineLink(code.source, params)),
  ];
}

/** @param {ComparedScope} scope */
function comparedScopeCell({ path, covers }) {
  return [path.join(" › "), covers === "traced" && h("span", "dim", " in traced waves")];
}

/** @param {Change | null} change @param {number} factor */
function multiplied(change, factor) {
  return change && { ...change, before: factor * change.before, after: factor * change.after };
}

/** Gives the cycles for as many units of work as make a figure of 1 or more. @param {WorkMeasure} measure */
function unitCost({ noun, cycles_per_unit: change }) {
  let units = 1;
  while (units < 1e12 && units * Math.max(change.before, change.after) < 1) units *= 1000;
  const name = `cycles for each ${units === 1 ? noun : counted(units, noun)}`;
  return { name, cycles: multiplied(change, units) };
}

/** @param {Comparison} data */
function verdictSection(data) {
  const { work } = data;
  const measure = work.relation === "different" ? work.measures[0] : null;
  const { before, after, noise } =
    measure?.cycles_per_unit ?? data.dispatch_cycles ?? data.wave_cycles;
  const size = percent(Math.abs(after - before) / before);
  const subject = measure ? `Different work. For each ${measure.noun}, the second` : "The second";
  /** @type {Record<string, string>} */
  const titles = {
    unknown: "No verdict, because data was lost",
    same: measure ? `${subject} is as fast as the first` : "No change beyond noise",
    faster: `${subject} is faster: ${size} fewer cycles`,
    slower: `${subject} is slower: ${size} more cycles`,
  };
  const totals = [
    { name: "cycles of the dispatch", cycles: data.dispatch_cycles },
    { name: "microseconds of the dispatch", cycles: multiplied(data.dispatch_seconds, 1e6) },
    {
      name: "cycles of a wave",
      cycles: data.wave_cycles,
      for_equal_work: data.wave_cycles_for_equal_work,
    },
    { name: "microseconds of a wave", cycles: multiplied(data.wave_seconds, 1e6) },
    ...(work.description ? work.measures.map(unitCost) : []),
  ].flatMap((row) => (row.cycles ? { ...row, cycles: row.cycles } : []));
  const differences = data.differences.filter(
    (sign) => !work.description || sign === "target" || sign === "kernel",
  );
  return section(
    titles[measure ? work.verdict : data.verdict],
    `Noise is up to ${percent(noise / before)}.`,
    work.description && h("p", "finding warning", work.description),
    differences.length > 0 &&
      h(
        "p",
        "finding note",
        `The captures differ in ${differences.join(", and in ")}. Check that they do the same work.`,
      ),
    diagnosticList(data.findings),
    changeTable(totals, [{ name: "in all", wide: true, cell: (row) => row.name }], false),
  );
}

/** @param {ComparedMemory} memory */
function memorySection({ cache_lines, bank_turns, lines }) {
  const rows = [
    { change: cache_lines, name: "all cache lines" },
    { change: bank_turns, name: "all turns of LDS banks" },
    ...lines.map((line) => ({
      change: line,
      name: `${line.space} ${line.access} ${line.location_after ?? line.location_before ?? ""}`,
    })),
  ].filter(({ change }) => change);
  const sides = /** @type {const} */ (["before", "after"]).map((name) => ({
    name,
    number: (/** @type {(typeof rows)[0]} */ row) => row.change?.[name]?.times_ideal,
  }));
  return section(
    "Coalescing and bank conflicts",
    "How many times the ideal number of cache lines, or of turns of LDS banks, the accesses need.",
    table(rows, [...sides, { name: "accesses", wide: true, cell: (row) => row.name }]),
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
        linkTo("overview", { of: dispatch }, sideNames[dispatch]),
        " ",
        index.dispatches[dispatch].kernel,
      ),
      h(
        "p",
        "caption",
        `${both[dispatch].title}. ${counted(side.waves_covered, "wave")} compared, of ${amount(side.waves.seen)} seen. Waves a SIMD:`,
      ),
      occupancyChart(occupancies[dispatch], occupancies),
      side.times_are_made_up &&
        h("p", "finding warning", "It was emulated, so its times are made up."),
      diagnosticList(
        side.findings.filter((diagnostic) => diagnostic.severity === "warning"),
        { of: dispatch },
      ),
    ),
  );
  return h("section", "sides", cards);
}

/** @returns {Promise<Shown>} */
export async function comparisonPage() {
  /** @type {Comparison} */
  const data = await jsonOf(index.comparison ?? 0);
  const moved = movedPairs(data.instructions);
  const listing = pairedListing(data.instructions, moved);
  /** @param {ComparedLoop} loop @param {Params} params */
  const loopCell = ({ header, source, iterations_per_wave, matrix_efficiency }, params) => [
    linkTo("loops", { pc: pcText(header), ...params }, pcText(header)),
    `, ${counted(iterations_per_wave, "trip")}`,
    matrix_efficiency !== null && `, matrix ${percent(matrix_efficiency)}`,
    " ",
    lineLink(source, params),
  ];
  return {
    ...sheet(
      verdictSection(data),
      sideCards(data, await Promise.all([viewsOf(0), viewsOf(1)])),
      data.memory && memorySection(data.memory),
      section(
        "Causes",
        "Exposed cycles for each wave.",
        data.causes.length
          ? changeTable(data.causes, [
              { name: "cause", wide: true, cell: (row) => row.description },
            ])
          : emptyNote(
              "Only one capture has its code. The other has categories in place of causes, and the two cannot be compared. Give its code with --code-object or --after-code-object.",
            ),
      ),
      data.loops.length > 0 &&
        section("Loops", "Cycles of an iteration.", changeTable(data.loops, sideColumns(loopCell))),
      data.scopes.length > 0 &&
        section(
          "Scopes and regions",
          "Cycles of a visit.",
          changeTable(data.scopes, sideColumns(comparedScopeCell)),
        ),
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
          changeTable(data.instructions, [
            ...sideColumns(comparedCodeCell),
            { name: "", cell: (row) => moved.has(row) && h("span", "tag", "moved") },
          ]),
          listing.element,
        ),
    ),
    select: listing.select,
  };
}
