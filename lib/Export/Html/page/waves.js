// The timeline's data, as TimelineData.cpp writes it, and what a wave did at any cycle.
import { bytesOf, jsonOf, once } from "./data.js";

/**
 * A slot of a SIMD. Its waves and marks are ranges of the columns.
 * @typedef {object} Slot
 * @property {TimelineEngine} engine
 * @property {number} cu
 * @property {number} simd
 * @property {number} slot
 * @property {number} first
 * @property {number} end
 * @property {number[][]} scopes By depth, in order of time.
 * @property {number[]} points
 */

/**
 * A stretch of a wave in which it did one thing.
 * @typedef {object} Stretch
 * @property {number} wave
 * @property {number} from
 * @property {number} to
 * @property {number} row Negative if that is not known.
 * @property {number} phase Idle, stall or issue.
 * @property {number} step Negative for a sample.
 */

/** The first of `first` to `end` that passes; those after it pass too.
 * @param {number} first @param {number} end @param {(at: number) => boolean} passes */
export function firstThat(first, end, passes) {
  let [low, high] = [first, end];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Linear between the points, and beyond them.
 * @param {number[]} from @param {number[]} to @param {number} value */
export function interpolate(from, to, value) {
  const at = firstThat(1, from.length - 1, (own) => from[own] > value);
  const slope = (to[at] - to[at - 1]) / (from[at] - from[at - 1]);
  return to[at - 1] + (value - from[at - 1]) * slope;
}

class ColumnReader {
  #at = 0;
  #bytes;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  #next() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.#bytes[this.#at++];
      if (byte >= 128) value += (byte - 128) * scale;
      else return value + (byte < 64 ? byte : byte - 128) * scale;
    }
  }

  /** @template {Float64Array | Int32Array} T @param {new (length: number) => T} Kind */
  column(Kind, holdsChanges = false) {
    const values = new Kind(this.#next());
    let last = 0;
    for (let at = 0; at < values.length; at++) {
      last = this.#next() + (holdsChanges ? last : 0);
      values[at] = last;
    }
    return values;
  }
}

/** Where each range begins, and then where the last ends. @param {Int32Array} counts */
function startsOf(counts) {
  const starts = new Int32Array(counts.length + 1);
  for (let at = 0; at < counts.length; at++) starts[at + 1] = starts[at] + counts[at];
  return starts;
}

export class Waves {
  /** @param {TimelineTables} tables @param {Uint8Array} bytes */
  constructor(tables, bytes) {
    const read = new ColumnReader(bytes);
    this.tables = tables;
    this.waves = {
      slot: read.column(Int32Array, true),
      begin: read.column(Float64Array, true),
      cycles: read.column(Float64Array),
      flags: read.column(Int32Array),
      kernel: read.column(Int32Array),
      number: read.column(Int32Array),
      instructions: read.column(Float64Array),
      firstStep: startsOf(read.column(Int32Array)),
      firstSample: startsOf(read.column(Int32Array)),
    };
    this.steps = {
      row: read.column(Int32Array, true),
      idle: read.column(Int32Array),
      stall: read.column(Int32Array),
      issue: read.column(Int32Array),
    };
    this.samples = { row: read.column(Int32Array, true), phase: read.column(Int32Array) };
    this.marks = {
      slot: read.column(Int32Array, true),
      begin: read.column(Float64Array, true),
      cycles: read.column(Float64Array),
      name: read.column(Int32Array),
      depth: read.column(Int32Array),
      value: read.column(Float64Array),
      unclosed: read.column(Int32Array),
    };
    this.stepEnds = new Float64Array(this.steps.row.length);
    /** @type {Slot[]} */
    this.slots = tables.lanes.map(([engine, cu, simd, slot]) => {
      return {
        engine: tables.engines[engine],
        cu,
        simd,
        slot,
        first: 0,
        end: 0,
        scopes: [],
        points: [],
      };
    });
    this.#fillSlots();
  }

  #fillSlots() {
    const { idle, stall, issue } = this.steps;
    const { slot: slotOf, begin, firstStep } = this.waves;
    for (let wave = 0; wave < slotOf.length; wave++) {
      const slot = this.slots[slotOf[wave]];
      if (!slot.end) slot.first = wave;
      slot.end = wave + 1;
      for (let step = firstStep[wave], time = begin[wave]; step < firstStep[wave + 1]; step++) {
        time += idle[step] + stall[step] + issue[step];
        this.stepEnds[step] = time;
      }
    }
    this.marks.slot.forEach((own, mark) => {
      const { scopes, points } = this.slots[own];
      const depth = this.marks.depth[mark];
      if (this.marks.cycles[mark] < 0) {
        points.push(mark);
        return;
      }
      while (scopes.length <= depth) scopes.push([]);
      scopes[depth].push(mark);
    });
  }

  /** A wave lasts at least a cycle here, so that it can be seen. @param {number} wave */
  endOf(wave) {
    return this.waves.begin[wave] + Math.max(this.waves.cycles[wave], 1);
  }

  /** The first that ends after `cycle`, or `slot.end`. @param {Slot} slot @param {number} cycle */
  waveFrom(slot, cycle) {
    return firstThat(slot.first, slot.end, (wave) => this.endOf(wave) > cycle);
  }

  /** When a step began to idle, to stall and to issue, and when it ended. @param {number} step */
  timesOf(step) {
    const end = this.stepEnds[step];
    const issued = end - this.steps.issue[step];
    const start = issued - this.steps.stall[step];
    return [start - this.steps.idle[step], start, issued, end];
  }

  /** @param {number} wave @param {number} step @returns {Stretch} */
  stretchOf(wave, step) {
    const times = this.timesOf(step);
    return { wave, from: times[0], to: times[3], row: this.steps.row[step], phase: 2, step };
  }

  /** @param {number} wave @param {number} cycle Within its life. @returns {Stretch} */
  stretchAt(wave, cycle) {
    const { begin, firstStep, firstSample } = this.waves;
    const step = firstThat(firstStep[wave], firstStep[wave + 1], (at) => this.stepEnds[at] > cycle);
    if (step < firstStep[wave + 1]) {
      const times = this.timesOf(step);
      const phase = cycle < times[1] ? 0 : cycle < times[2] ? 1 : 2;
      return {
        wave,
        from: times[phase],
        to: times[phase + 1],
        row: this.steps.row[step],
        phase,
        step,
      };
    }
    const count = firstSample[wave + 1] - firstSample[wave];
    if (!count)
      return { wave, from: begin[wave], to: this.endOf(wave), row: -1, phase: 0, step: -1 };
    const width = (this.endOf(wave) - begin[wave]) / count;
    const at = Math.min(Math.floor((cycle - begin[wave]) / width), count - 1);
    const from = begin[wave] + at * width;
    const { row, phase } = this.samples;
    const sample = firstSample[wave] + at;
    return { wave, from, to: from + width, row: row[sample], phase: phase[sample], step: -1 };
  }

  /**
   * What stands for the cycles of one pixel: its middle, or if no wave runs there, the middle of what
   * it has of the wave `first`.
   * @param {Slot} slot @param {number} first @param {number} from @param {number} to
   */
  stretchWithin(slot, first, from, to) {
    const middle = (from + to) / 2;
    const wave = this.waveFrom(slot, middle);
    if (wave < slot.end && this.waves.begin[wave] <= middle) return this.stretchAt(wave, middle);
    const [begin, end] = [this.waves.begin[first], this.endOf(first) - 0.01];
    const [left, right] = [from, to].map((edge) => Math.min(Math.max(edge, begin), end));
    return this.stretchAt(first, (left + right) / 2);
  }

  /** The first mark of that name. @param {string} text @param {string[]} [within] Its scopes. */
  markAt(text, within) {
    const { slot: slotOf, begin, cycles, name, depth } = this.marks;
    const [last, ...wanted] = [text, ...(within ?? [])].map((own) =>
      this.tables.names.indexOf(own),
    );
    /** @param {number} mark @param {number} level */
    const around = (mark, level) => {
      const row = this.slots[slotOf[mark]].scopes[level] ?? [];
      const before = row[firstThat(0, row.length, (at) => begin[row[at]] > begin[mark]) - 1];
      return begin[before] + cycles[before] >= begin[mark] ? name[before] : -1;
    };
    return name.findIndex(
      (own, mark) =>
        own === last &&
        (!within || depth[mark] === wanted.length) &&
        wanted.every((outer, level) => around(mark, level) === outer),
    );
  }

  /** The longest step that is kept of one of `rows`, or else a sample of it.
   * @param {Set<number>} rows */
  longestOf(rows) {
    const { firstStep, firstSample, begin, cycles } = this.waves;
    /** @param {Int32Array} starts @param {number} at */
    const waveOf = (starts, at) => firstThat(0, starts.length, (wave) => starts[wave] > at) - 1;
    const { row, idle, stall, issue } = this.steps;
    let [best, most] = [-1, -1];
    for (let step = 0; step < row.length; step++) {
      const length = idle[step] + stall[step] + issue[step];
      if (length > most && rows.has(row[step])) [best, most] = [step, length];
    }
    if (best >= 0) return this.stretchOf(waveOf(firstStep, best), best);
    const sample = this.samples.row.findIndex((own) => rows.has(own));
    if (sample < 0) return null;
    const wave = waveOf(firstSample, sample);
    const share = (sample - firstSample[wave] + 0.5) / (firstSample[wave + 1] - firstSample[wave]);
    return this.stretchAt(wave, begin[wave] + share * cycles[wave]);
  }
}

export const wavesOf = once(async (/** @type {Views} */ { timeline }) => {
  const [tables, bytes] = await Promise.all([jsonOf(timeline.tables), bytesOf(timeline.columns)]);
  return new Waves(tables, bytes);
});
