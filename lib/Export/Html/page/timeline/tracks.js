// The rows of the timeline: a unit, and when it is open, each of its slots with their scopes.
import { partitionPoint } from "../common/algorithms.js";

/** @import { Slot, TimelineData } from "./waves.js" */

/**
 * @typedef {{name: string, slots: Slot[], rank: number, isOpen: boolean}} Unit
 * @typedef {object} Track
 * @property {Unit} unit
 * @property {number} top
 * @property {number} height
 * @property {Slot} [slot]
 * @property {number} [depth] The depth of its scopes. Points lie below the deepest.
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

  /**
   * The units with most detail come first, and the first few are open.
   * @param {TimelineData} data
   */
  constructor(data) {
    const { firstStep, firstSample } = data.waves;
    /** @type {Map<string, Unit>} */
    const units = new Map();
    for (const slot of data.slots) {
      const name = unitText(slot);
      const unit = units.get(name) ?? { name, slots: [], rank: 0, isOpen: false };
      const detailLevels = [
        slot.scopes.length + slot.points.length > 0,
        firstSample[slot.end] > firstSample[slot.first],
        firstStep[slot.end] > firstStep[slot.first],
      ];
      unit.rank = Math.max(unit.rank, detailLevels.lastIndexOf(true) + 1);
      unit.slots.push(slot);
      units.set(name, unit);
    }
    this.#units = [...units.values()].sort((a, b) => b.rank - a.rank);
    let slotsLeft = 32;
    for (const unit of this.#units) {
      unit.isOpen = unit === this.#units[0] || (unit.rank > 0 && unit.slots.length <= slotsLeft);
      slotsLeft -= unit.slots.length;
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

  /**
   * Returns the index of the track at `y`, or the number of tracks if there is none.
   * @param {number} y
   */
  indexAt(y) {
    return partitionPoint(0, this.all.length, (i) => this.all[i].top + this.all[i].height > y);
  }

  /**
   * Returns a slot's track, and opens its unit if necessary.
   * @param {Slot} slot
   * @param {number} [depth]
   */
  trackOf(slot, depth) {
    const unit = this.#units.find((candidate) => candidate.slots.includes(slot));
    if (unit && !unit.isOpen) this.toggle(unit);
    return this.all.find((track) => track.slot === slot && track.depth === depth);
  }
}
