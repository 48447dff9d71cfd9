// The wave timeline: zooming, panning and selecting, by pointer and by keyboard.
import { chooser, fill, h, nothing, sheet, showTip, styled } from "./dom.js";
import { pcText, spaced } from "./format.js";
import { listingOf } from "./listing.js";
import { describeHoldings, describeMoment, legend } from "./moments.js";
import { labelWidth, Painter, rulerHeight } from "./painter.js";
import { hrefTo, remember } from "./route.js";
import { findingList } from "./table.js";
import { slotKey, Tracks } from "./tracks.js";
import { firstThat, interpolate, wavesOf } from "./waves.js";

/** @typedef {import("./moments.js").Moment} Selected */

const timelineHint =
  "Drag to pan. Zoom with Ctrl and the wheel, with W and S, or by a double click. Click to select.";

class TimelinePage {
  /** @type {Selected | null} */
  #selected = null;
  /** @type {string | null} */
  #stressedPc = null;
  #frame = 0;
  #canvas = h("canvas", { role: "img", ariaLabel: "Waves over time" });
  #space = h("div", "", this.#canvas);
  #sight = h("div", { className: "tracks", tabIndex: 0 }, this.#space);
  #inspector = h("div", "moment");
  #legend = h("span", "legend");
  #data;
  #listing;
  #tracks;
  #painter;
  #colours;

  /** @param {Views} views @param {import("./waves.js").Waves} data */
  constructor(views, data) {
    this.#data = data;
    this.#listing = listingOf(views);
    this.#tracks = new Tracks(data);
    const texts = data.tables.rows.map(
      ({ pc, kind }) => this.#listing.hotspots.get(pcText(pc))?.instruction ?? spaced(kind),
    );
    const pen = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
    this.#painter = new Painter(pen, data, texts);
    this.#colours = chooser(
      "Colours",
      [
        ["class", "Colour by class"],
        ["state", "Colour by state"],
      ],
      () => this.#changed(),
    );
    this.keys = this.#makeKeys();
    const buttons = [
      ["Zoom in", "w"],
      ["Zoom out", "s"],
      ["Fit", "f"],
    ].map(([text, key]) => h("button", { onclick: this.keys[key] }, text));
    this.element = h(
      "div",
      "full",
      h("div", "tools", buttons, this.#colours, this.#legend),
      this.#sight,
      this.#inspector,
      h("p", "holdings", describeHoldings(data.tables)),
    );
    this.#listenToPointer();
    this.#sight.onscroll = () => this.#repaint();
    new ResizeObserver(() => this.#repaint()).observe(this.#sight);
    this.element.addEventListener("themechange", () => this.#repaint());
  }

  /** @returns {Record<string, () => void>} */
  #makeKeys() {
    const painter = this.#painter;
    /** @param {number} factor */
    const zoom = (factor) => () => {
      const [from, to] = this.#selected ? this.#axisOf(this.#selected) : [];
      const middle = (Math.max(from, painter.from) + Math.min(to, painter.to)) / 2;
      const isInSight = middle >= painter.from && middle <= painter.to;
      this.#zoom(isInSight ? middle : (painter.from + painter.to) / 2, factor);
    };
    /** @param {number} share */
    const pan = (share) => () => this.#pan(share * painter.width);
    return {
      w: zoom(0.5),
      "+": zoom(0.5),
      s: zoom(2),
      "-": zoom(2),
      a: pan(-0.2),
      d: pan(0.2),
      f: () => this.#look(painter.whole[0], painter.whole[1]),
      z: () => this.#selected && this.#closeIn(this.#selected),
      ArrowLeft: () => this.#stepAlong(-1),
      ArrowRight: () => this.#stepAlong(1),
      ArrowUp: () => this.#stepAcross(-1),
      ArrowDown: () => this.#stepAcross(1),
      Escape: () => {
        this.#stress(null);
        this.#choose(null);
      },
      Enter: () => {
        const pc = this.#data.tables.rows[this.#selected?.stretch?.row ?? -1]?.pc;
        if (pc) location.assign(hrefTo("code", { pc: pcText(pc) }));
      },
    };
  }

  #listenToPointer() {
    const canvas = this.#canvas;
    let dragged = 0;
    /** @param {MouseEvent} event */
    const trackAt = ({ offsetY }) =>
      offsetY < rulerHeight
        ? undefined
        : this.#tracks.all[this.#tracks.at(offsetY - rulerHeight + this.#sight.scrollTop)];
    /** @param {MouseEvent} event */
    const momentAt = (event) => {
      const { slot, depth } = trackAt(event) ?? {};
      if (!slot || event.offsetX < labelWidth) return null;
      const [left, cycle] = [-3, 0.5].map((more) =>
        this.#painter.cycleAt(slot.engine, event.offsetX - labelWidth + more),
      );
      return this.#momentAt(slot, depth, cycle, cycle - left);
    };
    canvas.onpointerdown = (event) => {
      dragged = 0;
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      const moment = event.buttons ? null : momentAt(event);
      showTip(event, moment && describeMoment(this.#data, this.#listing, moment));
      if (!(event.buttons & 1)) return;
      dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
      this.#sight.scrollTop -= event.movementY;
      this.#pan(-event.movementX);
    };
    canvas.onpointerleave = () => showTip();
    canvas.onclick = (event) => {
      const track = trackAt(event);
      if (dragged > 4) return;
      if (track && !track.slot) this.#tracks.toggle(track.unit);
      this.#choose(momentAt(event));
    };
    canvas.ondblclick = ({ offsetX }) =>
      this.#zoom(this.#painter.axisAt(offsetX - labelWidth), 0.2);
    canvas.onwheel = (event) => {
      const sideways = event.deltaX || (event.shiftKey ? event.deltaY : 0);
      if (event.ctrlKey || event.metaKey || event.offsetY < rulerHeight) {
        const factor = Math.exp(Math.max(-50, Math.min(event.deltaY, 50)) / 120);
        this.#zoom(this.#painter.axisAt(event.offsetX - labelWidth), factor);
      } else if (event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY)) {
        this.#pan(sideways);
      } else {
        return;
      }
      event.preventDefault();
    };
  }

  /**
   * @param {import("./waves.js").Slot} slot
   * @param {number | undefined} depth
   * @param {number} cycle
   * @param {number} slack How far off a short thing may lie.
   * @returns {Selected | null}
   */
  #momentAt(slot, depth, cycle, slack) {
    const data = this.#data;
    /** @type {Selected[]} */
    const near = [];
    for (const time of [cycle, cycle - slack]) {
      if (depth === undefined) {
        const wave = data.waveFrom(slot, time);
        if (wave === slot.end) continue;
        const within = Math.min(Math.max(cycle, data.waves.begin[wave]), data.endOf(wave) - 0.01);
        near.push(this.#momentOf(data.stretchAt(wave, within)));
      } else {
        const marks = slot.scopes[depth] ?? slot.points;
        const { begin, cycles } = data.marks;
        const at = firstThat(
          0,
          marks.length,
          (own) => begin[marks[own]] + Math.max(cycles[marks[own]], 0) >= time,
        );
        if (at < marks.length) near.push(this.#momentOfMark(marks[at]));
      }
    }
    return near.find(({ from, to }) => from - slack <= cycle && cycle <= to + slack) ?? null;
  }

  /** All phases of an instruction are selected together.
   * @param {import("./waves.js").Stretch} part @returns {Selected} */
  #momentOf(part) {
    const stretch = part.step < 0 ? part : this.#data.stretchOf(part.wave, part.step);
    const slot = this.#data.slots[this.#data.waves.slot[stretch.wave]];
    return { slot, from: stretch.from, to: stretch.to, stretch };
  }

  /** @param {number} mark @returns {Selected} */
  #momentOfMark(mark) {
    const { begin, cycles, depth, slot: slotOf } = this.#data.marks;
    const slot = this.#data.slots[slotOf[mark]];
    const to = begin[mark] + Math.max(cycles[mark], 0);
    return {
      slot,
      from: begin[mark],
      to,
      mark,
      depth: cycles[mark] < 0 ? slot.scopes.length : depth[mark],
    };
  }

  /** @param {Selected} moment */
  #axisOf({ slot: { engine }, from, to }) {
    return [from, to].map((cycle) => interpolate(engine.cycles, engine.axis, cycle));
  }

  /** To the next instruction, sample, wave or mark of the track. @param {1 | -1} step */
  #stepAlong(step) {
    if (!this.#selected) return this.#stepAcross(1);
    const data = this.#data;
    const { slot, stretch, mark = 0, depth = 0, from, to } = this.#selected;
    if (!stretch) {
      const marks = slot.scopes[depth] ?? slot.points;
      const next = marks[marks.indexOf(mark) + step];
      return next !== undefined && this.#choose(this.#momentOfMark(next));
    }
    const { firstStep, begin } = data.waves;
    const next = stretch.step + step;
    let { wave } = stretch;
    if (stretch.step >= 0 && next >= firstStep[wave] && next < firstStep[wave + 1]) {
      return this.#choose(this.#momentOf(data.stretchOf(wave, next)));
    }
    let cycle = step > 0 ? to + 0.01 : from - 0.01;
    if (cycle < begin[wave] || cycle > data.endOf(wave)) {
      wave += step;
      if (wave < slot.first || wave >= slot.end) return;
      cycle = step > 0 ? begin[wave] : data.endOf(wave) - 0.01;
    }
    this.#choose(this.#momentOf(data.stretchAt(wave, cycle)));
  }

  /** To what the next track has at the same time. @param {1 | -1} step */
  #stepAcross(step) {
    const now = this.#selected;
    const { all } = this.#tracks;
    const [from, to] = now ? this.#axisOf(now) : [this.#painter.from, this.#painter.to];
    const first = all.findIndex(
      ({ slot, depth }) => now && slot === now.slot && depth === now.depth,
    );
    for (let at = first + step; all[at]; at += step) {
      const { slot, depth } = all[at];
      if (!slot) continue;
      const cycle = interpolate(slot.engine.axis, slot.engine.cycles, (from + to) / 2);
      const moment = this.#momentAt(
        slot,
        depth,
        cycle,
        (this.#painter.to - this.#painter.from) / 2,
      );
      if (moment) return this.#choose(moment);
    }
  }

  /** @param {Selected | null} moment */
  #choose(moment) {
    this.#selected = moment;
    fill(
      this.#inspector,
      moment ? describeMoment(this.#data, this.#listing, moment) : h("p", "dim", timelineHint),
    );
    const track = moment && this.#tracks.of(moment.slot, moment.depth);
    styled(this.#space, { height: `${this.#tracks.height + rulerHeight}px` });
    if (moment && track) {
      const { scrollTop, clientHeight } = this.#sight;
      if (
        track.top < scrollTop ||
        track.top + track.height + rulerHeight > scrollTop + clientHeight
      ) {
        this.#sight.scrollTop = track.top - clientHeight / 3;
      }
      const [from, to] = this.#axisOf(moment);
      const half = (this.#painter.to - this.#painter.from) / 2;
      if (to < this.#painter.from || from > this.#painter.to) this.#look(from - half, from + half);
    }
    this.#changed();
  }

  /** @param {Selected} moment */
  #closeIn(moment) {
    const [from, to] = this.#axisOf(moment);
    const margin = Math.max(to - from, 40);
    this.#look(from - margin, to + margin);
  }

  /** @param {number} around @param {number} factor */
  #zoom(around, factor) {
    const { from, to } = this.#painter;
    const fewestCycles = 16;
    const scale = Math.max(factor, fewestCycles / (to - from));
    this.#look(around - (around - from) * scale, around + (to - around) * scale);
  }

  /** @param {number} pixels */
  #pan(pixels) {
    this.#look(this.#painter.axisAt(pixels), this.#painter.axisAt(pixels + this.#painter.width));
  }

  /** Shows that part of the axis, moved or cut to lie within the whole.
   * @param {number} from @param {number} to */
  #look(from, to) {
    const [first, last] = this.#painter.whole;
    const span = Math.min(Math.max(to - from, 1), last - first);
    this.#painter.from = Math.max(first, Math.min(from, last - span));
    this.#painter.to = this.#painter.from + span;
    this.#changed();
  }

  /** @param {string | null} pc */
  #stress(pc) {
    const rows = this.#data.tables.rows.flatMap((row, at) => (pcText(row.pc) === pc ? at : []));
    this.#stressedPc = pc;
    this.#painter.stressed = new Set(rows);
  }

  #changed() {
    const painter = this.#painter;
    const moment = this.#selected;
    painter.byState = this.#colours.value === "state";
    fill(this.#legend, legend(painter.byState));
    this.#repaint();
    remember("timeline", {
      from: Math.round(painter.from),
      to: Math.round(painter.to),
      slot: moment && slotKey(moment.slot),
      cycle: moment && (moment.from + moment.to) / 2,
      depth: moment?.depth,
      pc: this.#stressedPc,
      colour: painter.byState ? "state" : null,
    });
  }

  #repaint() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => {
      const now = this.#selected;
      const track =
        now && this.#tracks.all.find(({ slot, depth }) => slot === now.slot && depth === now.depth);
      styled(this.#space, { height: `${this.#tracks.height + rulerHeight}px` });
      if (!this.#sight.isConnected) return;
      this.#painter.paint(this.#tracks, this.#sight, now && track ? { ...now, track } : null);
    });
  }

  /** @param {URLSearchParams} params @returns {Selected | null} */
  #momentNamed(params) {
    const data = this.#data;
    const cycle = Number(params.get("cycle"));
    const slot = data.slots.find((own) => slotKey(own) === params.get("slot"));
    const depth = params.has("depth") ? Number(params.get("depth")) : undefined;
    if (slot) return this.#momentAt(slot, depth, cycle, 0);
    if (this.#painter.stressed.size) {
      const longest = data.longestOf(this.#painter.stressed);
      return longest && this.#momentOf(longest);
    }
    const scope = params.get("scope");
    const within = params.get("within")?.split("\n").filter(Boolean);
    const mark = scope === null ? -1 : data.markAt(scope, within);
    if (mark >= 0) return this.#momentOfMark(mark);
    const inEngine = data.slots.filter((own) => String(own.engine.engine) === params.get("engine"));
    for (const slack of [0, Number.POSITIVE_INFINITY]) {
      const near = inEngine.flatMap((own) => this.#momentAt(own, undefined, cycle, slack) ?? []);
      if (near.length) return near.find(({ stretch }) => stretch && stretch.row >= 0) ?? near[0];
    }
    return null;
  }

  /** @param {URLSearchParams} params */
  select(params) {
    this.#colours.value = params.get("colour") === "state" ? "state" : "class";
    this.#stress(params.get("pc"));
    const moment = this.#momentNamed(params);
    const [from, to] = [Number(params.get("from")), Number(params.get("to"))];
    if (from < to) this.#look(from, to);
    else if (moment && (moment.mark !== undefined || !params.has("slot"))) this.#closeIn(moment);
    else this.keys.f();
    this.#choose(moment);
    const sought = this.#stressedPc ? "instruction" : params.has("scope") && "marker";
    if (sought && !moment && !(from < to)) {
      this.#inspector.prepend(
        h("h3", "", `That ${sought} is in no wave that is held; see --full-waves.`),
      );
    }
  }
}

/** @param {Views} views @returns {Promise<Shown>} */
export async function timelinePage(views) {
  const data = await wavesOf(views);
  if (data.slots.length) return new TimelinePage(views, data);
  return sheet(nothing("The trace has no wave."), findingList(views.summary.findings));
}
