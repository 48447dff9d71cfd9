// Flame graphs of the scopes and regions, and of functions, lines and opcodes.
import { shortName } from "../common/data.js";
import { bar, emptyNote, fill, h, section, sheet, styled, withTip } from "../common/dom.js";
import { amount, counted, lineText, pcText, percent } from "../common/format.js";
import { missingCodeSheet } from "../common/listing.js";
import { paleColour, scopeColoursOf } from "../common/palette.js";
import { hrefTo, linkTo, scopeParams } from "../common/route.js";
import { diagnosticList, table } from "../common/table.js";

/** @import { Column } from "../common/table.js" */

/**
 * Boxes come in depth-first order.
 * @typedef {{depth: number, name: string, cycles: number, whole: number, colour: string, link: Child}} Box
 */

/** Returns where each box begins, which is where its previous sibling ends. @param {Box[]} boxes */
function leftsOf(boxes) {
  const next = [0];
  return boxes.map(({ depth, cycles }) => {
    const left = next[depth];
    next[depth] = left + cycles;
    next[depth + 1] = left;
    return left;
  });
}

/**
 * @param {Box[]} boxes
 * @param {number} focus The box that fills the width, or -1 to show all.
 * @param {(focus: number) => string} hrefOf
 */
function flameGraph(boxes, focus, hrefOf) {
  const all = boxes.reduce((sum, { depth, cycles }) => sum + (depth ? 0 : cycles), 0);
  const lefts = leftsOf(boxes);
  const [from, span] = boxes[focus] ? [lefts[focus], boxes[focus].cycles] : [0, all];
  let depths = 0;
  const shown = boxes.map(({ depth, name, cycles, whole, colour }, i) => {
    const left = Math.max(lefts[i], from);
    const width = (Math.min(lefts[i] + cycles, from + span) - left) / span;
    if (!(width > 0.001)) return null;
    depths = Math.max(depths, depth + 1);
    const box = h(
      "a",
      { href: hrefOf(i), className: i === focus ? "selected" : "", ariaLabel: name },
      width > 0.02 && shortName(width < 0.1 ? name.replace(/^.*(?=:\d+$)/, "") : name),
    );
    styled(box, {
      left: `${(100 * (left - from)) / span}%`,
      width: `${100 * width}%`,
      top: `${22 * depth}px`,
      background: colour,
    });
    return withTip(box, () => [
      h("h3", "", name),
      `${counted(cycles, "cycle")}, ${percent(cycles, whole)}`,
    ]);
  });
  const box = boxes[focus];
  return [
    styled(h("div", "flame", shown), { height: `${22 * depths}px` }),
    h(
      "p",
      "links",
      box
        ? [
            h("span", "", `${counted(box.cycles, "cycle")}, ${percent(box.cycles, box.whole)}`),
            box.link,
            h("a", { href: hrefOf(-1) }, "Show all"),
          ]
        : h("span", "dim", "Click a box to zoom to it."),
    ),
  ];
}

/** Returns the cycles of all kernels that cover the same waves as `row`. @param {Markers} markers @param {Scope} row */
function wholeOf({ cycles, traced_cycles }, row) {
  return row.covers === "traced" ? traced_cycles : cycles;
}

/** @param {Markers} markers */
function scopeTables(markers) {
  const { scopes, points } = markers;
  /**
   * Rows are indented only while they stand in the order of the tree. Otherwise each names the
   * scopes around it.
   * @param {boolean} isTree
   * @returns {Column<Marker>[]}
   */
  const nameColumns = (isTree) => [
    {
      name: "name",
      wide: true,
      cell: ({ depth, name, kind, path }, isSorted) => [
        isTree && !isSorted
          ? "\u2003".repeat(depth)
          : h(
              "span",
              "dim",
              path.slice(1, -1).map((outer) => `${shortName(outer)} › `),
            ),
        kind === "kernel" || kind === "addresses"
          ? shortName(name)
          : linkTo("timeline", scopeParams(path), shortName(name)),
      ],
    },
    {
      name: "values",
      cell: ({ values }) => values && `${amount(values.min)} to ${amount(values.max)}`,
    },
  ];
  return [
    table(
      scopes,
      [
        {
          name: "share",
          number: (row) => row.share,
          cell: (row) => bar(row.share ?? 0, percent(row.inclusive, wholeOf(markers, row))),
        },
        { name: "inclusive", number: (row) => row.inclusive },
        { name: "self", number: (row) => row.self },
        { name: "count", number: (row) => row.count },
        {
          name: "interleaved",
          hint: "The visits that had other instructions among their own",
          number: (row) => row.interleaved,
          cell: (row) => row.interleaved > 0 && amount(row.interleaved),
        },
        { name: "median", number: (row) => row.cycles?.p50 },
        { name: "p90", number: (row) => row.cycles?.p90 },
        {
          name: "stalled",
          hint: "In the waves whose instructions were traced",
          cell: ({ detail }) => detail && percent(detail.inclusive.stall, detail.inclusive.cycles),
        },
        { name: "covers", cell: (row) => row.covers === "traced" && "traced waves" },
        ...nameColumns(true),
      ],
      { limit: 40 },
    ),
    points.length > 0 &&
      table(points, [{ name: "points", number: (row) => row.count }, ...nameColumns(false)]),
  ];
}

/** @param {Views} views @returns {Shown} */
export function flamePage(views) {
  const { markers, tree, summary } = views;
  const [scopeGraph, codeGraph] = [h("div", ""), h("div", "")];
  const hasScopes = markers.scopes.length > 0;
  /** @type {Box[]} */
  const scopes = markers.scopes.map((row) => {
    const { depth, name, inclusive, path } = row;
    const link = depth > 0 && linkTo("timeline", scopeParams(path), "In the timeline");
    return {
      depth,
      name,
      cycles: inclusive,
      whole: wholeOf(markers, row),
      colour: scopeColoursOf(views)(name),
      link,
    };
  });
  /** @type {Box[]} */
  const code = tree.nodes.map(({ depth, name, source, pc, cycles }, i) => ({
    depth,
    name: name || lineText(source),
    cycles,
    whole: summary.total.cycles,
    colour: paleColour(source ? 1 : tree.nodes[i + 1]?.depth > depth ? 0 : 2),
    link: pc && linkTo("code", { pc: pcText(pc) }, "Its heaviest instruction"),
  }));
  const sections = [
    section(
      "Functions, lines and opcodes",
      "Shader cycles, summed over the traced waves. Inlined functions stand below the line that calls them.",
      summary.has_code ? codeGraph : missingCodeSheet(views)?.element,
    ),
    section(
      "Scopes and regions",
      hasScopes ? `The unit is ${markers.unit}.` : "",
      hasScopes ? [scopeGraph, scopeTables(markers)] : emptyNote("None could be read."),
      diagnosticList(
        markers.findings.filter(({ message }) =>
          summary.findings.every((said) => said.message !== message),
        ),
      ),
    ),
  ];
  return {
    ...sheet(hasScopes ? sections.reverse() : sections),
    select(params) {
      const focused = [scopeGraph, codeGraph].find((graph) =>
        graph.contains(document.activeElement),
      );
      const [scope, box] = ["scope", "box"].map((name) => Number(params.get(name) ?? -1));
      fill(
        scopeGraph,
        flameGraph(scopes, scope, (i) => hrefTo("flame", { scope: i, box })),
      );
      fill(
        codeGraph,
        flameGraph(code, box, (i) => hrefTo("flame", { scope, box: i })),
      );
      // The link that had the focus was drawn anew.
      const next = focused?.querySelector("a.selected") ?? focused?.querySelector("a");
      if (next instanceof HTMLElement) next.focus({ preventScroll: true });
    },
  };
}
