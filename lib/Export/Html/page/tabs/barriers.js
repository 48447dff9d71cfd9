// The tab that shows which wave holds up each barrier.
import { emptyNote, h, section, sheet } from "../common/dom.js";
import { amount, counted, ordinal, pcText } from "../common/format.js";
import { missingCodeSheet } from "../common/listing.js";
import { linkTo } from "../common/route.js";
import { codeColumns, costColumns, selectableSheet, table } from "../common/table.js";

/** @param {Barrier} barrier */
function lateWaveDetail({ late_waves, late_wave_not_traced, late_wave_longest_at, meetings }) {
  const late = late_waves
    .toSorted((a, b) => b.meetings - a.meetings)
    .slice(0, 4)
    .map(
      (wave) =>
        `the group's ${ordinal(wave.wave_on_simd + 1)} wave on SIMD ${wave.simd} in ${amount(wave.meetings)}`,
    );
  if (late_wave_not_traced)
    late.push(`a wave that was not traced in ${amount(late_wave_not_traced)}`);
  return [
    late.length > 0 &&
      h("p", "dim", `Last, of ${counted(meetings, "meeting")}: ${late.join("; ")}.`),
    late_wave_longest_at.length > 0 &&
      table(
        late_wave_longest_at,
        [
          ...codeColumns("the last wave's longest step"),
          { name: "meetings", number: (row) => row.meetings },
          { name: "cycles", number: (row) => row.cycles },
        ],
        { limit: 3 },
      ),
  ];
}

/** @param {Views} views */
export function barriersPage(views) {
  const { barriers, sees_part_of_groups } = views.barriers;
  if (!barriers.length)
    return missingCodeSheet(views) ?? sheet(emptyNote("No traced wave came to a barrier."));
  return selectableSheet((isChosen) =>
    section(
      "Barriers",
      "Shader cycles. The spread is from the first arrival to the last.",
      sees_part_of_groups &&
        h(
          "p",
          "finding note",
          "Not every SIMD is traced, so this may see only a part of a work-group.",
        ),
      table(
        barriers,
        [
          ...costColumns(views),
          { name: "meetings", number: (row) => row.meetings },
          { name: "waves", number: (row) => row.most_waves },
          { name: "median wait", number: (row) => row.wait?.p50 },
          { name: "max wait", number: (row) => row.wait?.max },
          { name: "median spread", number: (row) => row.spread?.p50 },
          ...codeColumns("barrier"),
          {
            name: "",
            cell: (row) => linkTo("timeline", { pc: pcText(row.pc) }, "In the timeline"),
          },
        ],
        { limit: 8, selected: barriers.find(isChosen), below: lateWaveDetail },
      ),
    ),
  );
}
