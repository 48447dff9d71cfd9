// Draws the timeline. Each pixel shows what was going on at its middle, so the work does not grow
// with the trace.
import { interpolate } from "../common/algorithms.js";
import { shortName } from "../common/data.js";
import { amount, roundStep } from "../common/format.js";
import { classOf, inkOn, stateColours, themeColour } from "../common/palette.js";

/** @import { Track, Tracks } from "./tracks.js" */
/** @import { Slot, Stretch, TimelineData } from "./waves.js" */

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
  highlighted = new Set();
  width = 1;
  #theme = { text: "", dim: "", line: "", panel: "", life: "", accent: "" };
  #context;
  #data;
  #rows;
  #scopeColours;

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {TimelineData} data
   * @param {string[]} texts The label of each row.
   * @param {(name: string) => string} scopeColourOf
   */
  constructor(context, data, texts, scopeColourOf) {
    this.#scopeColours = data.tables.names.map(scopeColourOf);
    this.#context = context;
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

  /** @param {number} x In pixels from the right edge of the labels. */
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
    this.#context.fillText(
      text.length > letters ? `${text.slice(0, letters - 1)}…` : text,
      x + 3,
      middle,
    );
  }

  /**
   * Issuing is tall, a stall is lower, and idling is a thin line.
   * @param {Stretch} stretch @param {number} x @param {number} width @param {number} top @param
   * {number} height
   */
  #stretch({ row, phase, step }, x, width, top, height) {
    const context = this.#context;
    const style = this.#rows[row];
    const state = style?.states[phase];
    let colour = this.#theme.life;
    if (state) colour = this.byState || state === "idle" ? stateColours[state] : style.colour;
    const isFaded = this.highlighted.size > 0 && !this.highlighted.has(row);
    const inset = style && height > 12 ? [7, 3, 0][phase] : 0;
    context.globalAlpha = isFaded ? 0.25 : 1;
    context.fillStyle = colour;
    const hasEdge = width > 4 && (!style || (step >= 0 && phase > 0));
    context.fillRect(x, top + inset, width - (hasEdge ? 1 : 0), height - 2 * inset);
    context.globalAlpha = 1;
    if (!style || step < 0 || !phase || height < 12) return;
    context.fillStyle = isFaded ? this.#theme.text : inkOn(colour);
    this.#label(style.text, x, top + height / 2, width);
  }

  /** @param {Slot} slot @param {number} top @param {number} height @param {number} pixelStep */
  #waves(slot, top, height, pixelStep) {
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
        this.cycleAt(engine, x + pixelStep),
      );
      const { wave } = stretch;
      const begin = data.waves.begin[wave];
      const next = Math.max(
        x + pixelStep,
        Math.min(Math.round(this.xOf(engine, stretch.to)), this.width),
      );
      this.#stretch(stretch, x, next - x, top, height);
      const isFirst = x === Math.floor(this.xOf(engine, begin));
      if (isFirst && height > 12 && this.xOf(engine, data.endOf(wave)) > x + 12) {
        this.#context.fillStyle = this.#theme.text;
        this.#context.fillRect(x, top - 1, 1, height + 2);
      }
      x = next;
    }
  }

  /** @param {Slot} slot @param {number[]} marks @param {number} top @param {number} height */
  #marks({ engine }, marks, top, height) {
    const context = this.#context;
    const { begin, cycles, name, value, unclosed } = this.#data.marks;
    for (let x = 0, i = 0; x < this.width; i++) {
      const cycle = this.cycleAt(engine, x);
      i = this.#data.markFrom(marks, cycle, i);
      const mark = marks[i];
      if (mark === undefined) return;
      x = Math.max(x, Math.floor(this.xOf(engine, begin[mark])));
      const text =
        shortName(this.#data.tables.names[name[mark]]) +
        (value[mark] < 0 ? "" : ` = ${value[mark]}`);
      if (cycles[mark] < 0) {
        const next = i + 1 < marks.length ? this.xOf(engine, begin[marks[i + 1]]) : this.width;
        context.fillStyle = this.#theme.text;
        context.fillRect(x, top + 2, 2, height - 4);
        this.#label(text, x + 2, top + height / 2, next - x);
        x += 3;
        continue;
      }
      const width = Math.max(
        1,
        Math.min(Math.round(this.xOf(engine, this.#data.markEnd(mark))), this.width) - x,
      );
      context.fillStyle = this.#scopeColours[name[mark]];
      context.fillRect(x, top, width - (width > 3 ? 1 : 0), height);
      context.fillStyle = "#000";
      this.#label(unclosed[mark] ? `${text} (unclosed)` : text, x, top + height / 2, width);
      x += width;
    }
  }

  /** @param {Track} track @param {number} top */
  #track({ unit, slot, depth, height }, top) {
    const context = this.#context;
    if (!slot) {
      context.fillStyle = this.#theme.line;
      context.fillRect(-labelWidth, top, labelWidth + this.width, 1);
      const strips = Math.min(unit.slots.length, height - 4);
      const thickness = Math.min(4, Math.floor((height - 4) / strips));
      for (let i = 0; i < strips && !unit.isOpen; i++) {
        const shown = unit.slots[Math.floor((i * unit.slots.length) / strips)];
        this.#waves(shown, top + 3 + i * thickness, thickness, 2);
      }
    } else if (depth === undefined) {
      this.#waves(slot, top + 2, height - 3, 1);
    } else {
      this.#marks(slot, slot.scopes[depth] ?? slot.points, top, height - 1);
    }
    if (depth !== undefined) return;
    context.fillStyle = slot ? this.#theme.dim : this.#theme.text;
    const text = slot
      ? `  SIMD ${slot.simd} slot ${slot.slot}`
      : `${unit.isOpen ? "▾" : "▸"} ${unit.name}`;
    context.fillText(text, 4 - labelWidth, top + height / 2, labelWidth - 8);
  }

  /**
   * Draws the ticks, under a bar that shows which part of the whole is in sight. They count the
   * cycles of one engine, as its selections and the commands do.
   * @param {TimelineEngine} engine
   */
  #ruler(engine) {
    const context = this.#context;
    const [first, last] = this.whole;
    context.fillStyle = this.#theme.panel;
    context.fillRect(-labelWidth, 0, labelWidth + this.width, rulerHeight);
    context.fillStyle = this.#theme.accent;
    const scale = this.width / (last - first);
    context.fillRect((this.from - first) * scale, 0, Math.max(2, (this.to - this.from) * scale), 3);
    context.fillStyle = this.#theme.dim;
    const unit =
      this.#data.tables.engines.length > 1 ? `cycles of engine ${engine.engine}` : "cycles";
    context.fillText(unit, 4 - labelWidth, 16);
    const [from, to] = [0, this.width].map((x) => this.cycleAt(engine, x));
    context.canvas.ariaLabel = `Waves over time, from ${amount(from)} to ${amount(to)} ${unit}`;
    const step = roundStep(Math.max(1, (110 * (to - from)) / this.width));
    for (let tick = Math.max(0, Math.ceil(from / step) * step); tick < to; tick += step) {
      const x = Math.floor(this.xOf(engine, tick));
      context.fillRect(x, 10, 1, rulerHeight - 10);
      context.fillText(amount(tick), x + 4, 16);
    }
  }

  /**
   * @param {Tracks} tracks
   * @param {{scrollTop: number, clientWidth: number, clientHeight: number}} viewport
   * @param {{track: Track, from: number, to: number} | null} outlined
   */
  paint(tracks, { scrollTop, clientWidth, clientHeight }, outlined) {
    const context = this.#context;
    const names = /** @type {const} */ (["text", "dim", "line", "panel", "life", "accent"]);
    for (const name of names) this.#theme[name] = themeColour(name);
    context.canvas.width = clientWidth * devicePixelRatio;
    context.canvas.height = clientHeight * devicePixelRatio;
    Object.assign(context.canvas.style, { width: `${clientWidth}px`, height: `${clientHeight}px` });
    this.width = Math.max(1, clientWidth - labelWidth);
    context.scale(devicePixelRatio, devicePixelRatio);
    context.translate(labelWidth, 0);
    context.font = "11px ui-monospace, 'DejaVu Sans Mono', Consolas, monospace";
    context.textBaseline = "middle";
    const offset = rulerHeight - Math.round(scrollTop);
    for (const track of tracks.all.slice(
      tracks.indexAt(scrollTop),
      tracks.indexAt(scrollTop + clientHeight) + 1,
    )) {
      this.#track(track, track.top + offset);
    }
    if (outlined?.track.slot) {
      const { top, height, slot } = outlined.track;
      const left = Math.max(this.xOf(slot.engine, outlined.from), 0);
      const right = Math.min(this.xOf(slot.engine, outlined.to), this.width);
      context.strokeStyle = this.#theme.text;
      context.lineWidth = 2;
      if (right >= left)
        context.strokeRect(left, top + offset + 1, Math.max(right - left, 2), height - 2);
    } else if (outlined) {
      context.strokeStyle = this.#theme.text;
      context.lineWidth = 2;
      context.strokeRect(
        1 - labelWidth,
        outlined.track.top + offset + 1,
        labelWidth - 2,
        outlined.track.height - 2,
      );
    }
    const { unit } = outlined?.track ?? tracks.all[tracks.indexAt(scrollTop)] ?? tracks.all[0];
    this.#ruler(unit.slots[0].engine);
  }
}
