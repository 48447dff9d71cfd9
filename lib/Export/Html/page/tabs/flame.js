// Flame graphs of the marked scopes, and of functions, lines and opcodes.
import { shortName } from "../common/data.js";
import { emptyNote, fill, h, section, sheet, styled, withTip } from "../common/dom.js";
import { amount, counted, lineText, pcText, percent } from "../common/format.js";
import { missingCodeSheet } from "../common/listing.js";
import { paleColour, scopeColoursOf } from "../common/palette.js";
import { hrefTo, linkTo, scopeParams } from "../common/route.js";
import { diagnosticList, shareColumn, table } from "../common/table.js";

/** @import { Column } from "../common/table.js" */

/**
 * Boxes come in depth-first order.
 * @typedef {{depth: number, name: string, cycles: number, colour: string, link: Child}} Box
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
 * @param {number} whole
 * @param {number} focus The box that fills the width, or -1 to show all.
 * @param {(focus: number) => string} hrefOf
 */
function flameGraph(boxes, whole, focus, hrefOf) {
  const lefts = leftsOf(boxes);
  const [from, span] = boxes[focus] ? [lefts[focus], boxes[focus].cycles] : [0, whole];
  let depths = 0;
  const shown = boxes.map(({ depth, name, cycles, colour }, i) => {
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
            h("span", "", `${counted(box.cycles, "cycle")}, ${percent(box.cycles, whole)}`),
            box.link,
            h("a", { href: hrefOf(-1) }, "Show all"),
          ]
        : h("span", "dim", "Click a box to zoom to it."),
    ),
  ];
}

/** @param {Markers} markers */
function scopeTables({ scopes, points, cycles }) {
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
        shareColumn("share", (row) => row.inclusive, cycles),
        { name: "inclusive", number: (row) => row.inclusive },
        { name: "self", number: (row) => row.self },
        { name: "count", number: (row) => row.count },
        { name: "median", number: (row) => row.cycles?.p50 },
        { name: "p90", number: (row) => row.cycles?.p90 },
        {
          name: "stalled",
          hint: "In the waves whose instructions were traced",
          cell: ({ detail }) => detail && percent(detail.inclusive.stall, detail.inclusive.cycles),
        },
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
  const scopes = markers.scopes.map(({ depth, name, inclusive, path }) => {
    const link = depth > 0 && linkTo("timeline", scopeParams(path), "In the timeline");
    return { depth, name, cycles: inclusive, colour: scopeColoursOf(views)(name), link };
  });
  /** @type {Box[]} */
  const code = tree.nodes.map(({ depth, name, source, pc, cycles }, i) => ({
    depth,
    name: name || lineText(source),
    cycles,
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
      "Marked scopes",
      hasScopes ? "Shader cycles, summed over the waves that sent markers." : "",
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
        flameGraph(scopes, markers.cycles, scope, (i) => hrefTo("flame", { scope: i, box })),
      );
      fill(
        codeGraph,
        flameGraph(code, summary.total.cycles, box, (i) => hrefTo("flame", { scope, box: i })),
      );
      // The link that had the focus was drawn anew.
      const next = focused?.querySelector("a.selected") ?? focused?.querySelector("a");
      if (next instanceof HTMLElement) next.focus({ preventScroll: true });
    },
  };
}
