// Tables that sort by any column of numbers, and grow on request.
import { bar, fill, h, sheet } from "./dom.js";
import { amount, pcText, percent } from "./format.js";
import { causeColour } from "./palette.js";
import { codeLink, lineLink, linkTo } from "./route.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} name
 * @property {(row: Row) => Child} [cell] The default is the row's number.
 * @property {(row: Row) => number | null | undefined} [number]
 * @property {string} [hint]
 * @property {boolean} [wide] Whether it takes the room that is left, and is cut to fit.
 */

/**
 * @template Row
 * @param {Row[]} rows
 * @param {Column<Row>[]} allColumns A column that is empty in every row is left out.
 * @param {{limit?: number, below?: (row: Row) => Child, selected?: Row}} options
 */
export function table(rows, allColumns, { limit = 15, below, selected } = {}) {
  /** @param {Column<Row>} column */
  const isUsed = ({ cell }) => !cell || rows.some((row) => cell(row));
  const columns = allColumns.flatMap((column) =>
    isUsed(column) ? column : column.wide ? { ...column, name: "" } : [],
  );
  const body = h("tbody", "");
  const moreButton = h("button", "more");
  let order = rows;
  let shown = Math.max(limit, selected ? rows.indexOf(selected) + 1 : 0);
  /** @param {Column<Row>} column */
  const kindOf = (column) => (column.number ? "number" : column.wide ? "wide" : "");
  const draw = () => {
    fill(
      body,
      order.slice(0, shown).map((row) => {
        const cells = columns.map((column) =>
          h("td", kindOf(column), column.cell ? column.cell(row) : amount(column.number?.(row))),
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
      const sign = head.ariaSort === "descending" ? -1 : 1;
      for (const other of heads) other.ariaSort = null;
      head.ariaSort = sign > 0 ? "descending" : "ascending";
      order = rows.toSorted((a, b) => sign * ((number(b) ?? 0) - (number(a) ?? 0)));
      draw();
    };
    return fill(head, h("button", { onclick }, column.name));
  });
  draw();
  return h("div", "table", h("table", "", h("thead", "", h("tr", "", heads)), body), moreButton);
}

/**
 * Makes a tab of tables of instructions, in which the pc in the address selects a row.
 * @param {(pick: <Row extends Instruction>(rows: Row[]) => Row | undefined) => Child} draw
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
      if (pc === shownPc) return;
      shownPc = pc;
      fill(
        element,
        draw((rows) => rows.find((row) => pcText(row.pc) === pc)),
      );
      element.querySelector(".selected")?.scrollIntoView({ block: "center" });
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

/** @param {string} name @returns {Column<Instruction>[]} */
export function codeColumns(name) {
  return [
    { name, wide: true, cell: (row) => codeLink(row) },
    { name: "source", cell: (row) => lineLink(row.source) },
  ];
}

/** @param {Cause[]} causes @param {number} whole @param {string} name */
export function causeTable(causes, whole, name) {
  const maxCycles = Math.max(...causes.map((row) => row.cycles));
  return table(
    causes,
    [
      {
        name: "share",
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
      { name: "most at", wide: true, cell: (row) => codeLink(row.most_at) },
      { name: "source", cell: (row) => lineLink(row.most_at?.source) },
    ],
    { limit: 20 },
  );
}

/** @param {Diagnostic[]} findings */
export function diagnosticList(findings) {
  return findings.map(({ severity, message, advice, engine, time }) =>
    h(
      "p",
      `finding ${severity}`,
      h("b", "", `${severity}: `),
      `${message}. ${advice ?? ""} `,
      engine !== null && time !== null && linkTo("timeline", { engine, cycle: time }, "Show where"),
    ),
  );
}
