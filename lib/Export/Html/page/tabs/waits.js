// Each wait with the accesses that it waited for, and the stalls at other instructions.
import { emptyNote, section } from "../common/dom.js";
import { missingCodeSheet } from "../common/listing.js";
import { codeLink, lineLink } from "../common/route.js";
import {
  codeColumns,
  costColumns,
  pcCell,
  selectableSheet,
  shareColumn,
  table,
} from "../common/table.js";
import { waitedForTable } from "./inspector.js";

/** @param {Views} views @param {Wait | undefined} selected */
function waitTable(views, selected) {
  return table(
    views.waits.waits,
    [
      ...costColumns(views),
      { name: "hits", number: (row) => row.each?.count },
      { name: "median", number: (row) => row.each?.p50 },
      { name: "max", number: (row) => row.each?.max },
      ...codeColumns("wait"),
    ],
    { limit: 6, selected, below: (row) => waitedForTable(row, 3) },
  );
}

/** @param {Views} views */
export function waitsPage(views) {
  const { waits, issue_stalls, register_stalls } = views.waits;
  const { total, simds } = views.summary;
  return (
    missingCodeSheet(views) ??
    selectableSheet((isChosen) => [
      section(
        "Waits",
        "Shader cycles. Below each wait stand the accesses that it waited for, the likeliest first.",
        waits.length
          ? waitTable(views, waits.find(isChosen))
          : emptyNote("No traced wave waited for a counter."),
      ),
      issue_stalls.length > 0 &&
        section(
          "Stalled at issue",
          "A full queue held these accesses up: issuing them earlier does not help.",
          table(
            issue_stalls,
            [
              shareColumn("share", (row) => row.stall, total.cycles),
              shareColumn("exposed", (row) => row.exposed, simds.cycles),
              { name: "hits", number: (row) => row.hits },
              { name: "stall", number: (row) => row.stall },
              ...codeColumns("access"),
            ],
            { limit: 6, selected: issue_stalls.find(isChosen) },
          ),
        ),
      register_stalls.length > 0 &&
        section(
          "Stalled on a register",
          "Inferred from the code, and charged to the instruction that wrote the register.",
          table(
            register_stalls,
            [
              shareColumn("share", (row) => row.cycles, total.cycles),
              { name: "hits", number: (row) => row.hits },
              { name: "cycles", number: (row) => row.cycles },
              { name: "pc", cell: (row) => pcCell(row.producer.pc) },
              { name: "the result of", wide: true, cell: (row) => codeLink(row.producer) },
              { name: "its pc", cell: (row) => pcCell(row.consumer.pc) },
              { name: "held up", wide: true, cell: (row) => codeLink(row.consumer) },
              { name: "source", cell: (row) => lineLink(row.producer.source) },
            ],
            {
              limit: 6,
              selected:
                register_stalls.find((row) => isChosen(row.consumer)) ??
                register_stalls.find((row) => isChosen(row.producer)),
            },
          ),
        ),
    ])
  );
}
