// What the code page says of the selected instruction or line.
import { figures, h } from "../common/dom.js";
import { amount, counted, lineText, pcText, percent, withSpaces } from "../common/format.js";
import { lineKey, listingOf } from "../common/listing.js";
import { codeLink, lineLink, linkTo } from "../common/route.js";
import { codeColumns, costColumns, table } from "../common/table.js";

/** @param {Wait} wait @param {number} limit */
export function waitedForTable(wait, limit) {
  if (!wait.waited_for.length) return null;
  return table(
    wait.waited_for,
    [
      ...codeColumns("waited for"),
      {
        name: "",
        wraps: true,
        cell: (row) => [
          2 * row.sole_stall < row.stall && h("span", "tag", "one of several"),
          " ",
          !row.needed && h("span", "tag", "not needed next"),
        ],
      },
      {
        name: "covered",
        hint: "How often the wait made sure that it had finished",
        number: (row) => row.retired,
      },
      {
        name: "held up",
        hint: "How often it can have been the last to finish",
        number: (row) => row.candidate,
      },
      {
        name: "lead",
        hint: "The median cycles from its issue to the wait's start",
        number: (row) => row.lead?.p50,
      },
      {
        name: "in flight",
        hint: "The median cycles from its issue to the end of a wait that stalled",
        number: (row) => row.in_flight?.p50,
      },
    ],
    { limit: Math.max(1, Math.min(limit, wait.waited_for.filter((row) => row.candidate).length)) },
  );
}

/** @param {Views} views @param {ListedInstruction} code @param {Source[]} frames */
export function inspectInstruction(views, code, frames) {
  const listing = listingOf(views);
  const pc = pcText(code.pc);
  const wait = listing.waits.get(pc);
  const waits = listing.waitsOn.get(pc);
  const barrier = listing.barriers.get(pc);
  const facts = figures([
    ["runs", amount(code.runs)],
    ["hits in the trace", code.hits !== code.runs && amount(code.hits)],
    ["cycles", amount(code.cycles)],
    ["issue", amount(code.issue)],
    ["stall", amount(code.stall)],
    ["idle", amount(code.idle)],
    ["exposed", amount(code.exposed)],
    ["taken", code.taken !== null && percent(code.taken, code.runs)],
    ["median wait", (wait ?? barrier) && amount((wait?.each ?? barrier?.wait)?.p50)],
    ["median spread", barrier && amount(barrier.spread?.p50)],
  ]);
  const chain = frames.map((frame, depth) =>
    h("span", "", depth ? "inlined at " : "", lineLink(frame, { pc }), " ", frame.function),
  );
  return [
    h(
      "div",
      "",
      h("h3", "", h("code", "", code.instruction)),
      h(
        "p",
        "links",
        h("span", "dim", `${pc}, ${withSpaces(code.kind)}`),
        code.hits > 0 && linkTo("timeline", { pc }, "In the timeline"),
        code.target && codeLink({ pc: code.target, instruction: "Its target" }),
      ),
      facts,
      h("p", "links frames", chain),
    ),
    wait && waitedForTable(wait, 20),
    waits && table(waits, [...costColumns(views), ...codeColumns("waited for by")]),
  ];
}

/**
 * @param {Views} views
 * @param {Source} frame
 * @param {ListedInstruction[]} codes The instructions of the line.
 */
export function inspectLine(views, frame, codes) {
  /** @param {{source: Source | null}} row */
  const isHere = ({ source }) => source && lineKey(source) === lineKey(frame);
  const inclusive = views.tree.lines.find(isHere);
  const exclusive = views.hotspots.lines?.find(isHere);
  const ranked = codes.filter((code) => code.hits).sort((a, b) => b.cycles - a.cycles);
  return [
    h(
      "div",
      "",
      h("h3", "", lineText(frame)),
      h("p", "dim", `${counted(ranked.length, "instruction")} that ran`),
      figures([
        ["cycles", inclusive && amount(inclusive.cycles)],
        [
          "without inlined calls",
          inclusive && inclusive.cycles !== exclusive?.cycles && amount(exclusive?.cycles ?? 0),
        ],
        ["exposed", inclusive && amount(inclusive.exposed)],
      ]),
    ),
    ranked.length > 0 && table(ranked, [...costColumns(views), ...codeColumns("instruction")]),
  ];
}
