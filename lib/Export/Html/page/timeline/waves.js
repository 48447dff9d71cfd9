// The timeline's data, as TimelineData.cpp writes it, and what a wave did at any cycle.
import { clamp, memoize, partitionPoint } from "../common/algorithms.js";
import { bytesOf, jsonOf } from "../common/data.js";

/**
 * A slot of a SIMD. Its waves and marks are ranges of the columns.
 * @typedef {object} Slot
 * @property {TimelineEngine} engine
 * @property {number} cu
 * @property {number} simd
 * @property {number} slot
 * @property {number} first
 * @property {number} end
 * @property {number[][]} scopes The marks of the scopes at each depth, in order of time.
 * @property {number[]} points
 */

/**
 * A stretch of a wave in which it did one thing.
 * @typedef {object} Stretch
 * @property {number} wave
 * @property {number} from
 * @property {number} to
 * @property {number} row Negative if that is not known.
 * @property {number} phase 0 is idle, 1 is stall and 2 is issue.
 * @property {number} step The index of the executed instruction. It is negative for a sample.
 */

class ColumnReader {
  #offset = 0;
  #bytes;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  #next() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.#bytes[this.#offset++];
      if (byte >= 128) value += (byte - 128) * scale;
      else return value + (byte < 64 ? byte : byte - 128) * scale;
    }
  }

  /** @template {Float64Array | Int32Array} T @param {new (length: number) => T} Kind */
  column(Kind, holdsChanges = false) {
    const values = new Kind(this.#next());
    let last = 0;
    for (let i = 0; i < values.length; i++) {
      last = this.#next() + (holdsChanges ? last : 0);
      values[i] = last;
    }
    return values;
  }
}

/**
 * Turns the lengths of ranges into their starts, followed by the end of the last.
 * @param {Int32Array} counts
 */
function startsOf(counts) {
  const starts = new Int32Array(counts.length + 1);
  for (let i = 0; i < counts.length; i++) starts[i + 1] = starts[i] + counts[i];
  return starts;
}

export class TimelineData {
  /** @param {TimelineTables} tables @param {Uint8Array} bytes */
  constructor(tables, bytes) {
    const read = new ColumnReader(bytes);
    this.tables = tables;
    this.waves = {
      slot: read.column(Int32Array, true),
      begin: read.column(Float64Array, true),
      cycles: read.column(Float64Array),
      overhang: read.column(Float64Array),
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
    this.marks.slot.forEach((slotIndex, mark) => {
      const { scopes, points } = this.slots[slotIndex];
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

  /**
   * Returns the slot's first wave that ends after `cycle`, or else `slot.end`.
   * @param {Slot} slot @param {number} cycle
   */
  waveFrom(slot, cycle) {
    return partitionPoint(slot.first, slot.end, (wave) => this.endOf(wave) > cycle);
  }

  /** A point ends where it begins. @param {number} mark */
  markEnd(mark) {
    return this.marks.begin[mark] + Math.max(this.marks.cycles[mark], 0);
  }

  /**
   * Returns the position in `marks` of the first that ends at `cycle` or later.
   * @param {number[]} marks @param {number} cycle
   */
  markFrom(marks, cycle, first = 0) {
    return partitionPoint(first, marks.length, (i) => this.markEnd(marks[i]) >= cycle);
  }

  /**
   * Returns when an instruction began to idle, to stall and to issue, and when it ended.
   * @param {number} step
   */
  timesOf(step) {
    const end = this.stepEnds[step];
    const issued = end - this.steps.issue[step];
    const start = issued - this.steps.stall[step];
    return [start - this.steps.idle[step], start, issued, end];
  }

  /** @param {number} wave @param {number} step @returns {Stretch} */
  stretchOfStep(wave, step) {
    const times = this.timesOf(step);
    return { wave, from: times[0], to: times[3], row: this.steps.row[step], phase: 2, step };
  }

  /**
   * @param {number} wave
   * @param {number} cycle It must lie in the wave's lifetime.
   * @returns {Stretch}
   */
  stretchAt(wave, cycle) {
    const { begin, firstStep, firstSample } = this.waves;
    const step = partitionPoint(
      firstStep[wave],
      firstStep[wave + 1],
      (i) => this.stepEnds[i] > cycle,
    );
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
    const i = Math.min(Math.floor((cycle - begin[wave]) / width), count - 1);
    const from = begin[wave] + i * width;
    const { row, phase } = this.samples;
    const sample = firstSample[wave] + i;
    return { wave, from, to: from + width, row: row[sample], phase: phase[sample], step: -1 };
  }

  /**
   * Returns the stretch to draw for the cycles of one pixel. That is the one at the pixel's middle.
   * If no wave runs there, it is the one at the middle of the pixel's overlap with the wave
   * `first`.
   * @param {Slot} slot @param {number} first @param {number} from @param {number} to
   */
  stretchWithin(slot, first, from, to) {
    const middle = (from + to) / 2;
    const wave = this.waveFrom(slot, middle);
    if (wave < slot.end && this.waves.begin[wave] <= middle) return this.stretchAt(wave, middle);
    const [begin, end] = [this.waves.begin[first], this.endOf(first) - 0.01];
    const [left, right] = [from, to].map((edge) => clamp(edge, begin, end));
    return this.stretchAt(first, (left + right) / 2);
  }

  /**
   * Returns the first mark with that name, or -1.
   * @param {string} text
   * @param {string[]} [within] The scopes around it.
   */
  findMark(text, within) {
    const { slot: slotOf, begin, cycles, name, depth } = this.marks;
    const [last, ...wanted] = [text, ...(within ?? [])].map((scopeName) =>
      this.tables.names.indexOf(scopeName),
    );
    /** @param {number} mark @param {number} level */
    const around = (mark, level) => {
      const row = this.slots[slotOf[mark]].scopes[level] ?? [];
      const before = row[partitionPoint(0, row.length, (i) => begin[row[i]] > begin[mark]) - 1];
      return begin[before] + cycles[before] >= begin[mark] ? name[before] : -1;
    };
    return name.findIndex(
      (markName, mark) =>
        markName === last &&
        (!within || depth[mark] === wanted.length) &&
        wanted.every((outer, level) => around(mark, level) === outer),
    );
  }

  /**
   * Returns the longest recorded execution of any of `rows`, or else a sample of one.
   * @param {Set<number>} rows
   */
  longestStretchOf(rows) {
    const { firstStep, firstSample, begin, cycles } = this.waves;
    /** @param {Int32Array} starts @param {number} i */
    const waveOf = (starts, i) => partitionPoint(0, starts.length, (wave) => starts[wave] > i) - 1;
    const { row, idle, stall, issue } = this.steps;
    let [best, longest] = [-1, -1];
    for (let step = 0; step < row.length; step++) {
      const length = idle[step] + stall[step] + issue[step];
      if (length > longest && rows.has(row[step])) [best, longest] = [step, length];
    }
    if (best >= 0) return this.stretchOfStep(waveOf(firstStep, best), best);
    const sample = this.samples.row.findIndex((sampleRow) => rows.has(sampleRow));
    if (sample < 0) return null;
    const wave = waveOf(firstSample, sample);
    const share = (sample - firstSample[wave] + 0.5) / (firstSample[wave + 1] - firstSample[wave]);
    return this.stretchAt(wave, begin[wave] + share * cycles[wave]);
  }
}

export const loadTimeline = memoize(async (/** @type {Views} */ { timeline }) => {
  const [tables, bytes] = await Promise.all([jsonOf(timeline.tables), bytesOf(timeline.columns)]);
  return new TimelineData(tables, bytes);
});
