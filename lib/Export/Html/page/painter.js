// Draws the timeline. Each pixel shows what was going on at its middle, so the work does not grow
// with the trace.
import { shortName } from "./data.js";
import { amount, roundStep } from "./format.js";
import { classOf, inkOn, paleColour, stateColours, themeColour } from "./palette.js";
import { firstThat, interpolate } from "./waves.js";

/**
 * @typedef {import("./tracks.js").Track} PaintedTrack
 * @typedef {import("./waves.js").Slot} PaintedSlot
 */

export const labelWidth = 150;
export const rulerHeight = 28;

/** @param {string} kind @param {number} phase */
export function stateOf(kind, phase) {
  if (!phase) return "idle";
  const { name } = classOf(kind);
  if (name === "wait" || name === "barrier") return name;
  return phase === 1 ? "stall" : "issue";
}

export class Painter {
  /** The part of the axis that is shown. */
  from = 0;
  to = 1;
  byState = false;
  /** If there are any, other rows are faded. @type {Set<number>} */
  stressed = new Set();
  width = 1;
  #theme = { text: "", dim: "", line: "", panel: "", life: "", accent: "" };
  #pen;
  #data;
  #rows;

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {import("./waves.js").Waves} data
   * @param {string[]} texts Of the rows.
   */
  constructor(pen, data, texts) {
    this.#pen = pen;
    this.#data = data;
    this.#rows = data.tables.rows.map(({ kind }, row) => ({
      text: texts[row],
      colour: classOf(kind).colour,
      states: /** @type {const} */ ([0, 1, 2]).map((phase) => stateOf(kind, phase)),
    }));
    const { engines } = data.tables;
    this.whole = [
      Math.min(...engines.map(({ axis }) => axis[0])),
      Math.max(...engines.map(({ axis }) => axis[axis.length - 1])),
    ];
  }

  /** @param {number} x From the labels' end. */
  axisAt(x) {
    return this.from + (x * (this.to - this.from)) / this.width;
  }

  /** @param {TimelineEngine} engine @param {number} x */
  cycleAt(engine, x) {
    return interpolate(engine.axis, engine.cycles, this.axisAt(x));
  }

  /** @param {TimelineEngine} engine @param {number} cycle */
  xOf(engine, cycle) {
    const axis = interpolate(engine.cycles, engine.axis, cycle);
    return ((axis - this.from) * this.width) / (this.to - this.from);
  }

  /** @param {string} text @param {number} x @param {number} middle @param {number} room */
  #label(text, x, middle, room) {
    const letters = Math.floor((room - 6) / 6.7);
    if (letters < 4) return;
    this.#pen.fillText(
      text.length > letters ? `${text.slice(0, letters - 1)}…` : text,
      x + 3,
      middle,
    );
  }

  /** Issuing is tall, a stall is lower, and idling is a thin line.
   * @param {import("./waves.js").Stretch} stretch
   * @param {number} x @param {number} width @param {number} top @param {number} height */
  #stretch({ row, phase, step }, x, width, top, height) {
    const pen = this.#pen;
    const own = this.#rows[row];
    const state = own?.states[phase];
    let colour = this.#theme.life;
    if (state) colour = this.byState || state === "idle" ? stateColours[state] : own.colour;
    const isFaded = this.stressed.size > 0 && !this.stressed.has(row);
    const inset = own && height > 12 ? [7, 3, 0][phase] : 0;
    pen.globalAlpha = isFaded ? 0.25 : 1;
    pen.fillStyle = colour;
    const hasEdge = width > 4 && (!own || (step >= 0 && phase > 0));
    pen.fillRect(x, top + inset, width - (hasEdge ? 1 : 0), height - 2 * inset);
    pen.globalAlpha = 1;
    if (!own || step < 0 || !phase || height < 12) return;
    pen.fillStyle = isFaded ? this.#theme.text : inkOn(colour);
    this.#label(own.text, x, top + height / 2, width);
  }

  /** @param {PaintedSlot} slot @param {number} top @param {number} height @param {number} grain */
  #waves(slot, top, height, grain) {
    const data = this.#data;
    const { engine } = slot;
    for (let x = 0; x < this.width; ) {
      const first = data.waveFrom(slot, this.cycleAt(engine, x));
      if (first === slot.end) return;
      x = Math.max(x, Math.floor(this.xOf(engine, data.waves.begin[first])));
      const stretch = data.stretchWithin(
        slot,
        first,
        this.cycleAt(engine, x),
        this.cycleAt(engine, x + grain),
      );
      const { wave } = stretch;
      const begin = data.waves.begin[wave];
      const next = Math.max(
        x + grain,
        Math.min(Math.round(this.xOf(engine, stretch.to)), this.width),
      );
      this.#stretch(stretch, x, next - x, top, height);
      const isFirst = x === Math.floor(this.xOf(engine, begin));
      if (isFirst && height > 12 && this.xOf(engine, data.endOf(wave)) > x + 12) {
        this.#pen.fillStyle = this.#theme.text;
        this.#pen.fillRect(x, top - 1, 1, height + 2);
      }
      x = next;
    }
  }

  /** @param {PaintedSlot} slot @param {number[]} marks @param {number} top @param {number} height */
  #marks({ engine }, marks, top, height) {
    const pen = this.#pen;
    const { begin, cycles, name, value, unclosed } = this.#data.marks;
    /** @param {number} mark */
    const endOf = (mark) => begin[mark] + Math.max(cycles[mark], 0);
    for (let x = 0, at = 0; x < this.width; at++) {
      const cycle = this.cycleAt(engine, x);
      at = firstThat(at, marks.length, (own) => endOf(marks[own]) >= cycle);
      const mark = marks[at];
      if (mark === undefined) return;
      x = Math.max(x, Math.floor(this.xOf(engine, begin[mark])));
      const text =
        shortName(this.#data.tables.names[name[mark]]) +
        (value[mark] < 0 ? "" : ` = ${value[mark]}`);
      if (cycles[mark] < 0) {
        const next = at + 1 < marks.length ? this.xOf(engine, begin[marks[at + 1]]) : this.width;
        pen.fillStyle = this.#theme.text;
        pen.fillRect(x, top + 2, 2, height - 4);
        this.#label(text, x + 2, top + height / 2, next - x);
        x += 3;
        continue;
      }
      const width = Math.max(
        1,
        Math.min(Math.round(this.xOf(engine, endOf(mark))), this.width) - x,
      );
      pen.fillStyle = paleColour(name[mark]);
      pen.fillRect(x, top, width - (width > 3 ? 1 : 0), height);
      pen.fillStyle = "#000";
      this.#label(unclosed[mark] ? `${text} (unclosed)` : text, x, top + height / 2, width);
      x += width;
    }
  }

  /** @param {PaintedTrack} track @param {number} top */
  #track({ unit, slot, depth, height }, top) {
    const pen = this.#pen;
    if (!slot) {
      pen.fillStyle = this.#theme.line;
      pen.fillRect(-labelWidth, top, labelWidth + this.width, 1);
      const strips = Math.min(unit.slots.length, height - 4);
      const thickness = Math.min(4, Math.floor((height - 4) / strips));
      for (let at = 0; at < strips && !unit.isOpen; at++) {
        const shown = unit.slots[Math.floor((at * unit.slots.length) / strips)];
        this.#waves(shown, top + 3 + at * thickness, thickness, 2);
      }
    } else if (depth === undefined) {
      this.#waves(slot, top + 2, height - 3, 1);
    } else {
      this.#marks(slot, slot.scopes[depth] ?? slot.points, top, height - 1);
    }
    if (depth !== undefined) return;
    pen.fillStyle = slot ? this.#theme.dim : this.#theme.text;
    const text = slot
      ? `  SIMD ${slot.simd} slot ${slot.slot}`
      : `${unit.isOpen ? "▾" : "▸"} ${unit.name}`;
    pen.fillText(text, 4 - labelWidth, top + height / 2, labelWidth - 8);
  }

  /** The ticks, under a bar that shows which part of the whole is in sight. */
  #ruler() {
    const pen = this.#pen;
    const [first, last] = this.whole;
    pen.fillStyle = this.#theme.panel;
    pen.fillRect(-labelWidth, 0, labelWidth + this.width, rulerHeight);
    pen.fillStyle = this.#theme.accent;
    const scale = this.width / (last - first);
    pen.fillRect((this.from - first) * scale, 0, Math.max(2, (this.to - this.from) * scale), 3);
    pen.fillStyle = this.#theme.dim;
    pen.fillText("cycles", 4 - labelWidth, 16);
    const step = roundStep(Math.max(1, (110 * (this.to - this.from)) / this.width));
    for (let tick = Math.ceil(this.from / step) * step; tick < this.to; tick += step) {
      const x = Math.floor(((tick - this.from) * this.width) / (this.to - this.from));
      pen.fillRect(x, 10, 1, rulerHeight - 10);
      pen.fillText(amount(tick + 0), x + 4, 16);
    }
  }

  /**
   * @param {import("./tracks.js").Tracks} tracks
   * @param {{scrollTop: number, clientWidth: number, clientHeight: number}} sight
   * @param {{track: PaintedTrack, from: number, to: number} | null} outlined
   */
  paint(tracks, { scrollTop, clientWidth, clientHeight }, outlined) {
    const pen = this.#pen;
    const names = /** @type {const} */ (["text", "dim", "line", "panel", "life", "accent"]);
    for (const name of names) this.#theme[name] = themeColour(name);
    pen.canvas.width = clientWidth * devicePixelRatio;
    pen.canvas.height = clientHeight * devicePixelRatio;
    Object.assign(pen.canvas.style, { width: `${clientWidth}px`, height: `${clientHeight}px` });
    this.width = Math.max(1, clientWidth - labelWidth);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.translate(labelWidth, 0);
    pen.font = "11px ui-monospace, 'DejaVu Sans Mono', Consolas, monospace";
    pen.textBaseline = "middle";
    const offset = rulerHeight - Math.round(scrollTop);
    for (const track of tracks.all.slice(
      tracks.at(scrollTop),
      tracks.at(scrollTop + clientHeight) + 1,
    )) {
      this.#track(track, track.top + offset);
    }
    if (outlined?.track.slot) {
      const { top, height, slot } = outlined.track;
      const left = Math.max(this.xOf(slot.engine, outlined.from), 0);
      const right = Math.min(this.xOf(slot.engine, outlined.to), this.width);
      pen.strokeStyle = this.#theme.text;
      pen.lineWidth = 2;
      if (right >= left)
        pen.strokeRect(left, top + offset + 1, Math.max(right - left, 2), height - 2);
    }
    this.#ruler();
  }
}
