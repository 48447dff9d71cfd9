// The rows of the timeline: a unit, and when it is open, each of its slots with their scopes.
import { firstThat } from "./waves.js";

/**
 * @typedef {import("./waves.js").Slot} Slot
 * @typedef {{name: string, slots: Slot[], rank: number, isOpen: boolean}} Unit
 * @typedef {object} Track
 * @property {Unit} unit
 * @property {number} top
 * @property {number} height
 * @property {Slot} [slot]
 * @property {number} [depth] Of scopes; one past the deepest for points.
 */

/** @param {Slot} slot */
export function slotKey({ engine, cu, simd, slot }) {
  return `${engine.engine}.${cu}.${simd}.${slot}`;
}

/** @param {Slot} slot */
export function unitText({ engine, cu }) {
  return `Engine ${engine.engine}, ${engine.units[cu]}`;
}

export class Tracks {
  /** @type {Track[]} */
  all = [];
  height = 0;
  /** @type {Unit[]} */
  #units;

  /** Units of which more is known come first, and the first few are open.
   * @param {import("./waves.js").Waves} data */
  constructor(data) {
    const { firstStep, firstSample } = data.waves;
    /** @type {Map<string, Unit>} */
    const units = new Map();
    for (const slot of data.slots) {
      const name = unitText(slot);
      const unit = units.get(name) ?? { name, slots: [], rank: 0, isOpen: false };
      const known = [
        slot.scopes.length + slot.points.length > 0,
        firstSample[slot.end] > firstSample[slot.first],
        firstStep[slot.end] > firstStep[slot.first],
      ];
      unit.rank = Math.max(unit.rank, known.lastIndexOf(true) + 1);
      unit.slots.push(slot);
      units.set(name, unit);
    }
    this.#units = [...units.values()].sort((a, b) => b.rank - a.rank);
    let room = 32;
    for (const unit of this.#units) {
      unit.isOpen = unit === this.#units[0] || (unit.rank > 0 && unit.slots.length <= room);
      room -= unit.slots.length;
    }
    this.#layOut();
  }

  #layOut() {
    this.all = [];
    this.height = 0;
    /** @param {Omit<Track, "top">} track */
    const add = (track) => {
      this.all.push({ ...track, top: this.height });
      this.height += track.height;
    };
    for (const unit of this.#units) {
      add({ unit, height: 24 });
      for (const slot of unit.isOpen ? unit.slots : []) {
        add({ unit, slot, height: 20 });
        const depths = slot.scopes.length + (slot.points.length ? 1 : 0);
        for (let depth = 0; depth < depths; depth++) add({ unit, slot, depth, height: 16 });
      }
    }
  }

  /** @param {Unit} unit */
  toggle(unit) {
    unit.isOpen = !unit.isOpen;
    this.#layOut();
  }

  /** The index of the track at `y`; past the last if there is none. @param {number} y */
  at(y) {
    return firstThat(0, this.all.length, (at) => this.all[at].top + this.all[at].height > y);
  }

  /** Opens its unit if need be. @param {Slot} slot @param {number} [depth] */
  of(slot, depth) {
    const unit = this.#units.find((own) => own.slots.includes(slot));
    if (unit && !unit.isOpen) this.toggle(unit);
    return this.all.find((track) => track.slot === slot && track.depth === depth);
  }
}
