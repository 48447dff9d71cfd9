// The timeline's texts, which describe a moment of a wave, a marker, and what was recorded.
import { shortName } from "../common/data.js";
import { h, styled } from "../common/dom.js";
import { amount, counted, pcText, withSpaces } from "../common/format.js";
import { classes, stateColours } from "../common/palette.js";
import { codeLink, lineLink } from "../common/route.js";
import { stateOf } from "./painter.js";
import { unitText } from "./tracks.js";

/** @import { Listing } from "../common/listing.js" */
/** @import { Slot, Stretch, TimelineData } from "./waves.js" */

/**
 * What can be selected: a stretch of a wave, or a mark.
 * @typedef {object} Moment
 * @property {Slot} slot
 * @property {number} from
 * @property {number} to
 * @property {Stretch} [stretch]
 * @property {number} [mark]
 * @property {number} [depth] The depth of its track.
 */

/** @param {TimelineData} data @param {number} wave */
function waveText({ waves, slots, tables }, wave) {
  const slot = slots[waves.slot[wave]];
  const missing = [!(waves.flags[wave] & 1) && "start", !(waves.flags[wave] & 2) && "end"].filter(
    Boolean,
  );
  return [
    waves.number[wave] < 0 ? "A wave" : `Wave ${waves.number[wave]}`,
    tables.kernels.length > 1 && ` of ${shortName(tables.kernels[waves.kernel[wave]])}`,
    `: ${counted(waves.cycles[wave] - waves.overhang[wave], "cycle")} from ${amount(waves.begin[wave])}`,
    waves.instructions[wave] > 0 && `, ${counted(waves.instructions[wave], "instruction")}`,
    `. ${unitText(slot)}, SIMD ${slot.simd}, slot ${slot.slot}.`,
    missing.length > 0 && ` The trace lacks its ${missing.join(" and ")}.`,
  ];
}

/**
 * @param {TimelineData} data
 * @param {Listing} listing
 * @param {Moment} moment
 */
export function describeMoment(data, listing, { slot, stretch, mark = 0, from, to }) {
  if (!stretch) {
    const { name, value, cycles, unclosed } = data.marks;
    return [
      h("h3", "", data.tables.names[name[mark]], value[mark] >= 0 && ` = ${amount(value[mark])}`),
      h(
        "p",
        "",
        cycles[mark] < 0 ? "A point at" : `${counted(to - from, "cycle")} from`,
        " ",
        amount(from),
        data.tables.engines.length > 1 && ` in engine ${slot.engine.engine}`,
        unclosed[mark] > 0 &&
          ". It was never closed, and is drawn to the end of its wave's markers.",
      ),
    ];
  }
  const wave = h("p", "dim", waveText(data, stretch.wave));
  const row = data.tables.rows[stretch.row];
  if (!row) return [h("h3", "", "Only its start and end were traced"), wave];
  const code = row.pc && listing.hotspots.get(pcText(row.pc));
  const { idle, stall, issue } = data.steps;
  const { step } = stretch;
  const times =
    step < 0
      ? `A sample near cycle ${amount((from + to) / 2)}: ${stateOf(row.kind, stretch.phase)}.`
      : `From cycle ${amount(from)}: idle ${amount(idle[step])}, stall ${amount(stall[step])}, issue ${amount(issue[step])}.`;
  return [
    h(
      "h3",
      "links",
      code ? [codeLink(code), lineLink(code.user_source ?? code.source[0])] : withSpaces(row.kind),
    ),
    h("p", "", times),
    wave,
  ];
}

/** @param {boolean} byState */
export function legend(byState) {
  const entries = byState
    ? Object.entries(stateColours)
    : classes.map((instClass) => [instClass.name, instClass.colour]);
  return [
    entries.map(([name, background]) =>
      h("span", "", styled(h("i", "chip"), { background }), name),
    ),
    h("span", "dim", "tall: issuing; lower: stalled; thin: idle"),
  ];
}

/** @param {TimelineTables} tables */
export function describeCoverage({ axis, axis_notes, engines, sample_cycles, waves_left_out }) {
  /** @param {"waves_in_full" | "waves_cut" | "waves_sampled" | "marks_left_out"} field */
  const total = (field) => engines.reduce((sum, engine) => sum + engine[field], 0);
  const [full, cut, sampled] = [total("waves_in_full"), total("waves_cut"), total("waves_sampled")];
  const names = engines.flatMap(({ engine, in_full }) =>
    in_full ? `${in_full} of engine ${engine}` : [],
  );
  const cuts = engines.flatMap((engine) => (engine.marks_left_out ? engine.marks_cut_from : []));
  const clocks = {
    own: "",
    aligned: "Engines are aligned by their real-time readings.",
    unaligned:
      "Engines are unaligned, for want of real-time readings: each counts from its own first wave.",
  };
  return [
    full > 0 && !(cut + sampled) && "Holds every instruction of every traced wave.",
    full > 0 &&
      cut + sampled > 0 &&
      `Holds every instruction of ${counted(full, "wave")}: ${names.join("; ")}.`,
    cut > 0 && `Holds the first instructions of ${counted(cut, "wave")}, and samples of the rest.`,
    sampled > 0 &&
      `For ${counted(sampled, "traced wave")} it holds a sample every ${counted(sample_cycles, "cycle")} or so; --full-waves chooses others.`,
    waves_left_out > 0 && `Left out for size: ${counted(waves_left_out, "wave")}.`,
    total("marks_left_out") > 0 &&
      `Left out for size or depth: ${counted(total("marks_left_out"), "marker")}, from cycle ${amount(Math.min(...cuts))} on; the waves of --full-waves keep theirs.`,
    clocks[axis],
    ...axis_notes.map(({ message }) => `But ${message}.`),
    axis !== "own" &&
      "The ruler counts the cycles of the selection's engine, or else of the top row's.",
  ]
    .filter(Boolean)
    .join(" ");
}
