// Ties the views' rows to the lines of the disassembly.
import { memoize } from "./algorithms.js";
import { emptyNote, sheet } from "./dom.js";
import { pcText } from "./format.js";
import { diagnosticList } from "./table.js";

/**
 * An instruction, or a heading for a function or a loop.
 * @typedef {object} Entry
 * @property {ListedInstruction} [code]
 * @property {string} [heading]
 * @property {Loop} [loop]
 * @property {number} depth The number of loops around it.
 * @property {Source[]} frames The innermost first.
 */

/** @param {{file: string, line: number | null}} frame */
export function lineKey(frame) {
  return `${frame.line}:${frame.file}`;
}

/** @template Key, Value @param {Map<Key, Value[]>} map @param {Key} key @param {Value} value */
function addTo(map, key, value) {
  if (!map.get(key)?.push(value)) map.set(key, [value]);
}

/** @template {{pc: Pc | null}} Row @param {Row[]} rows */
function byPc(rows) {
  return new Map(rows.map((row) => [pcText(row.pc), row]));
}

export class Listing {
  /** @type {Entry[]} */
  entries = [];
  /** The index in `entries` of each pc. @type {Map<string, number>} */
  atPc = new Map();
  /**
   * The entries of each source line, including those that were inlined at it.
   * @type {Map<string, number[]>}
   */
  atLine = new Map();
  /** The waits for each access, by the access's pc. @type {Map<string, Wait[]>} */
  waitsOn = new Map();

  /** @param {Views} views */
  constructor(views) {
    this.hotspots = byPc(views.hotspots.instructions ?? []);
    this.inlined = byPc(views.inlined);
    this.waits = byPc(views.waits.waits);
    this.barriers = byPc(views.barriers.barriers);
    this.loops = new Map(views.loops.loops.map((loop) => [pcText(loop.header), loop]));
    for (const { name, instructions } of views.annotate.functions) {
      this.entries.push({ heading: name, depth: 0, frames: [] });
      for (const code of instructions) this.#add(code);
    }
    for (const wait of views.waits.waits) {
      for (const access of wait.waited_for) addTo(this.waitsOn, pcText(access.pc), wait);
    }
  }

  /** @param {ListedInstruction} code */
  #add(code) {
    const pc = pcText(code.pc);
    const loop = this.loops.get(pcText(code.loop));
    const depth = loop ? loop.depth + 1 : 0;
    if (loop && pcText(loop.header) === pc) this.entries.push({ loop, depth, frames: [] });
    const frames =
      (this.hotspots.get(pc) ?? this.inlined.get(pc))?.source ?? (code.source ? [code.source] : []);
    this.atPc.set(pc, this.entries.length);
    for (const key of new Set(frames.map(lineKey))) addTo(this.atLine, key, this.entries.length);
    this.entries.push({ code, depth, frames });
  }

  /** @param {string | null} pc */
  codeAt(pc) {
    return this.entries[this.atPc.get(pc ?? "") ?? -1]?.code;
  }

  /**
   * Returns the entries of the accesses that a wait waited for, or of the waits for an access.
   * @param {string} pc
   */
  tiedTo(pc) {
    /** @type {Instruction[]} */
    const tied = this.waits.get(pc)?.waited_for ?? this.waitsOn.get(pc) ?? [];
    return tied.map((code) => this.atPc.get(pcText(code.pc)) ?? -1);
  }
}

export const listingOf = memoize((/** @type {Views} */ views) => new Listing(views));

/**
 * Returns what to show in place of a tab that needs code, or null if there is code.
 * @param {Views} views
 */
export function missingCodeSheet(views) {
  if (views.annotate.functions.length) return null;
  return sheet(
    emptyNote(
      views.summary.total.hits
        ? "This page needs the kernel's code. Copy the whole folder that rocprofv3 wrote, or give --code-object."
        : "No instruction was traced.",
    ),
    diagnosticList(views.summary.findings),
  );
}
