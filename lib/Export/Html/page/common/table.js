// Tables that sort by any column of numbers, and grow on request.
import { bar, fill, h, notFoundNote, sheet } from "./dom.js";
import { amount, pcText, percent } from "./format.js";
import { causeColour } from "./palette.js";
import { codeLink, lineLink, linkTo } from "./route.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} name
 * @property {(row: Row, isSorted: boolean) => Child} [cell] The default is the row's number.
 * @property {(row: Row) => number | null | undefined} [number]
 * @property {string} [hint]
 * @property {boolean} [wide] Whether it takes the room that is left, and is cut to fit.
 * @property {boolean} [wraps] Whether its text may take several lines.
 */

/**
 * @template Row
 * @param {Row[]} rows
 * @param {Column<Row>[]} allColumns A column that is empty in every row is left out.
 * @param {{limit?: number, below?: (row: Row) => Child, selected?: Row}} options
 */
export function table(rows, allColumns, { limit = 15, below, selected } = {}) {
  /** @param {Column<Row>} column */
  const isUsed = ({ cell }) => !cell || rows.some((row) => cell(row, false));
  const columns = allColumns.flatMap((column) =>
    isUsed(column) ? column : column.wide ? { ...column, name: "" } : [],
  );
  const body = h("tbody", "");
  const moreButton = h("button", "more");
  let order = rows;
  let shown = Math.max(limit, selected ? rows.indexOf(selected) + 1 : 0);
  /** @param {Column<Row>} column */
  const kindOf = (column) =>
    column.number ? "number" : column.wide ? "wide" : column.wraps ? "wraps" : "";
  const draw = () => {
    fill(
      body,
      order.slice(0, shown).map((row) => {
        const cells = columns.map((column) =>
          h(
            "td",
            kindOf(column),
            column.cell ? column.cell(row, order !== rows) : amount(column.number?.(row)),
          ),
        );
        const detail = below?.(row);
        return [
          h("tr", row === selected ? "selected" : "", cells),
          detail && h("tr", "below", h("td", { colSpan: columns.length }, detail)),
        ];
      }),
    );
    moreButton.hidden = shown >= rows.length;
    moreButton.textContent = `Show more: ${amount(shown)} of ${amount(rows.length)} are shown`;
  };
  moreButton.onclick = () => {
    shown *= 5;
    draw();
  };
  const heads = columns.map((column) => {
    const head = h("th", { className: kindOf(column), title: column.hint ?? "" }, column.name);
    const { number } = column;
    if (!number) return head;
    const onclick = () => {
      // A third click restores the first order, which may be that of a tree.
      const sign = head.ariaSort === "descending" ? -1 : head.ariaSort ? 0 : 1;
      for (const other of heads) other.ariaSort = null;
      if (sign) head.ariaSort = sign > 0 ? "descending" : "ascending";
      order = sign ? rows.toSorted((a, b) => sign * ((number(b) ?? 0) - (number(a) ?? 0))) : rows;
      draw();
    };
    return fill(head, h("button", { onclick }, column.name));
  });
  draw();
  return h("div", "table", h("table", "", h("thead", "", h("tr", "", heads)), body), moreButton);
}

/**
 * Makes a tab of tables of instructions, in which the pc in the address selects a row.
 * @param {(isChosen: (code: Instruction) => boolean) => Child} draw
 * @returns {Shown}
 */
export function selectableSheet(draw) {
  const { element } = sheet();
  /** @type {string | null | undefined} */
  let shownPc;
  return {
    element,
    select(params) {
      const pc = params.get("pc");
      if (pc !== shownPc) {
        fill(
          element,
          draw((code) => pcText(code.pc) === pc),
        );
        if (pc && !element.querySelector(".selected"))
          element.prepend(notFoundNote(`This page has no row for ${pc}.`));
      }
      shownPc = pc;
      element.querySelector(".selected, .unfound")?.scrollIntoView({ block: "center" });
    },
  };
}

/**
 * @template Row
 * @param {string} name
 * @param {(row: Row) => number} number
 * @param {number} whole
 * @returns {Column<Row>}
 */
export function shareColumn(name, number, whole, hint = "") {
  return {
    name,
    number,
    hint,
    cell: (row) => bar(number(row) / whole, percent(number(row), whole)),
  };
}

/** @param {Views} views @returns {Column<{cycles: number, exposed: number | null}>[]} */
export function costColumns({ summary }) {
  return [
    shareColumn("share", (row) => row.cycles, summary.total.cycles, "Of the traced waves' cycles"),
    shareColumn(
      "exposed",
      (row) => row.exposed ?? 0,
      summary.simds.cycles,
      "Of the traced SIMDs' cycles: what no other wave hid",
    ),
  ];
}

/** @param {Pc | null | undefined} pc */
export function pcCell(pc) {
  return pc && h("code", "dim", pcText(pc));
}

/**
 * The columns that say which instruction a row is about.
 * @template Row
 * @param {string} name
 * @param {(row: Row) => Instruction | null} codeOf
 * @returns {Column<Row>[]}
 */
export function codeColumnsOf(name, codeOf) {
  return [
    { name: "pc", cell: (row) => pcCell(codeOf(row)?.pc) },
    { name, wide: true, cell: (row) => codeLink(codeOf(row)) },
    { name: "source", cell: (row) => lineLink(codeOf(row)?.source) },
  ];
}

/** Those columns, for rows that are instructions. @param {string} name */
export function codeColumns(name) {
  return codeColumnsOf(name, (/** @type {Instruction} */ row) => row);
}

/** @param {Cause[]} causes @param {number} whole @param {string} name */
export function causeTable(causes, whole, name, shareName = "share") {
  const maxCycles = Math.max(...causes.map((row) => row.cycles));
  return table(
    causes,
    [
      {
        name: shareName,
        number: (row) => row.cycles,
        cell: (row) =>
          h(
            "div",
            "long",
            bar(
              (0.75 * row.cycles) / maxCycles,
              percent(row.cycles, whole),
              causeColour(row.cause),
            ),
          ),
      },
      { name: "cycles", number: (row) => row.cycles },
      { name, cell: (row) => row.description },
      ...codeColumnsOf("most at", (/** @type {Cause} */ row) => row.most_at),
    ],
    { limit: 20 },
  );
}

/** @param {Diagnostic[]} findings @param {Params} params They name the findings' dispatch. */
export function diagnosticList(findings, params = {}) {
  return findings.map(({ severity, message, advice, engine, time }) =>
    h(
      "p",
      `finding ${severity}`,
      h("b", "", `${severity}: `),
      `${message}. ${advice ?? ""} `,
      engine !== null &&
        time !== null &&
        linkTo("timeline", { engine, cycle: time, ...params }, "Show where"),
    ),
  );
}
