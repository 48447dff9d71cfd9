// The wave timeline: zooming, panning and selecting, by pointer and by keyboard.
import { clamp, interpolate } from "../common/algorithms.js";
import { dropdown, emptyNote, fill, h, sheet, showTip, styled } from "../common/dom.js";
import { pcText, withSpaces } from "../common/format.js";
import { listingOf } from "../common/listing.js";
import { scopeColoursOf } from "../common/palette.js";
import { follow, hrefTo, rememberSelection } from "../common/route.js";
import { diagnosticList } from "../common/table.js";
import { describeCoverage, describeMoment, legend } from "./moments.js";
import { labelWidth, Painter, rulerHeight } from "./painter.js";
import { slotKey, Tracks } from "./tracks.js";
import { loadTimeline } from "./waves.js";

/** @import { Moment } from "./moments.js" */
/** @import { Unit } from "./tracks.js" */
/** @import { Slot, Stretch, TimelineData } from "./waves.js" */

const timelineHint =
  "Drag to pan. Zoom with Ctrl and the wheel, with W and S, or by a double click. Click to select.";

class TimelinePage {
  /** @type {Moment | null} */
  #selected = null;
  /** The unit whose heading is selected, in place of a moment. @type {Unit | null} */
  #selectedUnit = null;
  /** The point of the axis that Up and Down keep to. @type {number | null} */
  #anchor = null;
  /** @type {string | null} */
  #highlightedPc = null;
  #frame = 0;
  #canvas = h("canvas", { role: "img", ariaLabel: "Waves over time" });
  #space = h("div", "", this.#canvas);
  #viewport = h("div", { className: "tracks", tabIndex: 0 }, this.#space);
  #inspector = h("div", "moment");
  #legend = h("span", "legend");
  #data;
  #listing;
  #tracks;
  #painter;
  #colourDropdown;

  /** @param {Views} views @param {TimelineData} data */
  constructor(views, data) {
    this.#data = data;
    this.#listing = listingOf(views);
    this.#tracks = new Tracks(data);
    const texts = data.tables.rows.map(
      ({ pc, kind }) => this.#listing.hotspots.get(pcText(pc))?.instruction ?? withSpaces(kind),
    );
    const context = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
    this.#painter = new Painter(context, data, texts, scopeColoursOf(views));
    this.#colourDropdown = dropdown(
      "Colours",
      [
        ["class", "Colour by class"],
        ["state", "Colour by state"],
      ],
      () => this.#update(),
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
      h("div", "tools", buttons, this.#colourDropdown, this.#legend),
      !views.summary.instruction_records &&
        h(
          "div",
          "reasons",
          h(
            "p",
            "finding note",
            "No instruction was traced, so this shows only when the waves ran.",
          ),
          diagnosticList(views.summary.findings.filter(({ severity }) => severity === "warning")),
        ),
      this.#viewport,
      this.#inspector,
      h("p", "holdings", describeCoverage(data.tables)),
    );
    this.#listenToPointer();
    this.#viewport.onscroll = () => this.#repaint();
    new ResizeObserver(() => this.#repaint()).observe(this.#viewport);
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
      f: () => this.#showRange(painter.whole[0], painter.whole[1]),
      z: () => this.#selected && this.#zoomTo(this.#selected),
      ArrowLeft: () => this.#stepAlong(-1),
      ArrowRight: () => this.#stepAlong(1),
      ArrowUp: () => this.#stepAcross(-1),
      ArrowDown: () => this.#stepAcross(1),
      Escape: () => {
        this.#highlight(null);
        this.#selectMoment(null);
      },
      o: () => this.#toggleUnit(),
      Enter: () => {
        if (this.#selectedUnit) return this.#toggleUnit();
        const pc = this.#data.tables.rows[this.#selected?.stretch?.row ?? -1]?.pc;
        if (pc) follow(hrefTo("code", { pc: pcText(pc) }));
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
        : this.#tracks.all[this.#tracks.indexAt(offsetY - rulerHeight + this.#viewport.scrollTop)];
    /** @param {MouseEvent} event */
    const momentAt = (event) => {
      const { slot, depth } = trackAt(event) ?? {};
      if (!slot || event.offsetX < labelWidth) return null;
      const [left, cycle] = [-3, 0.5].map((offset) =>
        this.#painter.cycleAt(slot.engine, event.offsetX - labelWidth + offset),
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
      this.#viewport.scrollTop -= event.movementY;
      this.#pan(-event.movementX);
    };
    canvas.onpointerleave = () => showTip();
    canvas.onclick = (event) => {
      const track = trackAt(event);
      if (dragged > 4) return;
      if (track && !track.slot) this.#tracks.toggle(track.unit);
      this.#selectMoment(momentAt(event));
    };
    canvas.ondblclick = ({ offsetX }) =>
      this.#zoom(this.#painter.axisAt(offsetX - labelWidth), 0.2);
    canvas.onwheel = (event) => {
      const sideways = event.deltaX || (event.shiftKey ? event.deltaY : 0);
      if (event.ctrlKey || event.metaKey || event.offsetY < rulerHeight) {
        const factor = Math.exp(clamp(event.deltaY, -50, 50) / 120);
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
   * @param {Slot} slot
   * @param {number | undefined} depth
   * @param {number} cycle
   * @param {number} slack How many cycles away a short stretch or mark may lie.
   * @returns {Moment | null}
   */
  #momentAt(slot, depth, cycle, slack) {
    const data = this.#data;
    /** @type {Moment[]} */
    const candidates = [];
    for (const time of [cycle, cycle - slack]) {
      if (depth === undefined) {
        const wave = data.waveFrom(slot, time);
        if (wave === slot.end) continue;
        const within = clamp(cycle, data.waves.begin[wave], data.endOf(wave) - 0.01);
        candidates.push(this.#momentOf(data.stretchAt(wave, within)));
      } else {
        const marks = slot.scopes[depth] ?? slot.points;
        const i = data.markFrom(marks, time);
        if (i < marks.length) candidates.push(this.#momentOfMark(marks[i]));
      }
    }
    return candidates.find(({ from, to }) => from - slack <= cycle && cycle <= to + slack) ?? null;
  }

  /**
   * All phases of an instruction are selected together.
   * @param {Stretch} phaseStretch
   * @returns {Moment}
   */
  #momentOf(phaseStretch) {
    const stretch =
      phaseStretch.step < 0
        ? phaseStretch
        : this.#data.stretchOfStep(phaseStretch.wave, phaseStretch.step);
    const slot = this.#data.slots[this.#data.waves.slot[stretch.wave]];
    return { slot, from: stretch.from, to: stretch.to, stretch };
  }

  /** @param {number} mark @returns {Moment} */
  #momentOfMark(mark) {
    const { begin, cycles, depth, slot: slotOf } = this.#data.marks;
    const slot = this.#data.slots[slotOf[mark]];
    return {
      slot,
      from: begin[mark],
      to: this.#data.markEnd(mark),
      mark,
      depth: cycles[mark] < 0 ? slot.scopes.length : depth[mark],
    };
  }

  /** @param {Moment} moment */
  #axisOf({ slot: { engine }, from, to }) {
    return [from, to].map((cycle) => interpolate(engine.cycles, engine.axis, cycle));
  }

  /** Selects the next instruction, sample, wave or mark of the track. @param {1 | -1} step */
  #stepAlong(step) {
    if (!this.#selected) return this.#selectedUnit || this.#stepAcross(1);
    const data = this.#data;
    const { slot, stretch, mark = 0, depth = 0, from, to } = this.#selected;
    if (!stretch) {
      const marks = slot.scopes[depth] ?? slot.points;
      const next = marks[marks.indexOf(mark) + step];
      return next !== undefined && this.#selectMoment(this.#momentOfMark(next));
    }
    const { firstStep, begin } = data.waves;
    const next = stretch.step + step;
    let { wave } = stretch;
    if (stretch.step >= 0 && next >= firstStep[wave] && next < firstStep[wave + 1]) {
      return this.#selectMoment(this.#momentOf(data.stretchOfStep(wave, next)));
    }
    let cycle = step > 0 ? to + 0.01 : from - 0.01;
    if (cycle < begin[wave] || cycle > data.endOf(wave)) {
      wave += step;
      if (wave < slot.first || wave >= slot.end) return;
      cycle = step > 0 ? begin[wave] : data.endOf(wave) - 0.01;
    }
    this.#selectMoment(this.#momentOf(data.stretchAt(wave, cycle)));
  }

  #selectedTrack() {
    const current = this.#selected;
    return this.#tracks.all.find(({ unit, slot, depth }) =>
      current ? slot === current.slot && depth === current.depth : unit === this.#selectedUnit,
    );
  }

  /**
   * Selects what the next track has at the same time, or the heading of a closed unit.
   * @param {1 | -1} step
   */
  #stepAcross(step) {
    const { all } = this.#tracks;
    const [from, to] = this.#selected
      ? this.#axisOf(this.#selected)
      : [this.#painter.from, this.#painter.to];
    const kept = this.#anchor ?? Number.NaN;
    const anchor = kept >= this.#painter.from && kept <= this.#painter.to ? kept : (from + to) / 2;
    const current = this.#selectedTrack();
    for (let i = (current ? all.indexOf(current) : -1) + step; all[i]; i += step) {
      const { unit, slot, depth } = all[i];
      if (!unit.isOpen) return this.#selectMoment(null, { unit, anchor });
      if (!slot) continue;
      const cycle = interpolate(slot.engine.axis, slot.engine.cycles, anchor);
      const moment =
        this.#momentAt(slot, depth, cycle, 0) ??
        this.#momentAt(slot, depth, cycle, (this.#painter.to - this.#painter.from) / 2);
      if (moment) return this.#selectMoment(moment, { anchor });
    }
  }

  #toggleUnit() {
    const unit = this.#selectedTrack()?.unit;
    if (!unit) return;
    this.#tracks.toggle(unit);
    this.#selectMoment(null, { unit, anchor: this.#anchor });
  }

  /**
   * @param {Moment | null} moment
   * @param {{unit?: Unit | null, anchor?: number | null}} keyboard Where the keys have got to.
   */
  #selectMoment(moment, { unit = null, anchor = null } = {}) {
    this.#selected = moment;
    this.#selectedUnit = unit;
    this.#anchor = anchor;
    const hint = unit ? `Enter ${unit.isOpen ? "closes" : "opens"} it.` : timelineHint;
    fill(
      this.#inspector,
      moment
        ? describeMoment(this.#data, this.#listing, moment)
        : [unit && h("h3", "", unit.name), h("p", "dim", hint)],
    );
    const track = moment ? this.#tracks.trackOf(moment.slot, moment.depth) : this.#selectedTrack();
    styled(this.#space, { height: `${this.#tracks.height + rulerHeight}px` });
    const { scrollTop, clientHeight } = this.#viewport;
    if (
      track &&
      (track.top < scrollTop || track.top + track.height + rulerHeight > scrollTop + clientHeight)
    )
      this.#viewport.scrollTop = track.top - clientHeight / 3;
    if (moment) {
      const [from, to] = this.#axisOf(moment);
      const half = (this.#painter.to - this.#painter.from) / 2;
      if (to < this.#painter.from || from > this.#painter.to)
        this.#showRange(from - half, from + half);
    }
    this.#update();
  }

  /** @param {Moment} moment */
  #zoomTo(moment) {
    this.#anchor = null;
    const [from, to] = this.#axisOf(moment);
    const margin = Math.max(to - from, 40);
    this.#showRange(from - margin, to + margin);
  }

  /** @param {number} around @param {number} factor */
  #zoom(around, factor) {
    const { from, to } = this.#painter;
    const fewestCycles = 16;
    const scale = Math.max(factor, fewestCycles / (to - from));
    this.#showRange(around - (around - from) * scale, around + (to - around) * scale);
  }

  /** @param {number} pixels */
  #pan(pixels) {
    this.#showRange(
      this.#painter.axisAt(pixels),
      this.#painter.axisAt(pixels + this.#painter.width),
    );
  }

  /**
   * Shows that part of the axis, moved or cut to lie within the whole.
   * @param {number} from @param {number} to
   */
  #showRange(from, to) {
    const [first, last] = this.#painter.whole;
    const span = Math.min(Math.max(to - from, 1), last - first);
    this.#painter.from = clamp(from, first, last - span);
    this.#painter.to = this.#painter.from + span;
    this.#update();
  }

  /** @param {string | null} pc */
  #highlight(pc) {
    const rows = this.#data.tables.rows.flatMap((row, i) => (pcText(row.pc) === pc ? i : []));
    this.#highlightedPc = pc;
    this.#painter.highlighted = new Set(rows);
  }

  #update() {
    const painter = this.#painter;
    const moment = this.#selected;
    painter.byState = this.#colourDropdown.value === "state";
    fill(this.#legend, legend(painter.byState));
    this.#repaint();
    rememberSelection("timeline", {
      from: Math.round(painter.from),
      to: Math.round(painter.to),
      slot: moment && slotKey(moment.slot),
      cycle: moment && (moment.from + moment.to) / 2,
      depth: moment?.depth,
      pc: this.#highlightedPc,
      colour: painter.byState ? "state" : null,
    });
  }

  #repaint() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => {
      const track = this.#selectedTrack();
      styled(this.#space, { height: `${this.#tracks.height + rulerHeight}px` });
      if (!this.#viewport.isConnected) return;
      this.#painter.paint(
        this.#tracks,
        this.#viewport,
        track ? { from: 0, to: 0, ...this.#selected, track } : null,
      );
    });
  }

  /** @param {URLSearchParams} params @returns {Moment | null} */
  #momentFromParams(params) {
    const data = this.#data;
    const cycle = Number(params.get("cycle"));
    const slot = data.slots.find((candidate) => slotKey(candidate) === params.get("slot"));
    const depth = params.has("depth") ? Number(params.get("depth")) : undefined;
    if (slot) return this.#momentAt(slot, depth, cycle, 0);
    if (this.#painter.highlighted.size) {
      const longest = data.longestStretchOf(this.#painter.highlighted);
      return longest && this.#momentOf(longest);
    }
    const scope = params.get("scope");
    const within = params.get("within")?.split("\n").filter(Boolean);
    const mark = scope === null ? -1 : data.findMark(scope, within);
    if (mark >= 0) return this.#momentOfMark(mark);
    const inEngine = data.slots.filter(
      (candidate) => String(candidate.engine.engine) === params.get("engine"),
    );
    for (const slack of [0, Number.POSITIVE_INFINITY]) {
      const candidates = inEngine.flatMap(
        (candidate) => this.#momentAt(candidate, undefined, cycle, slack) ?? [],
      );
      if (candidates.length)
        return candidates.find(({ stretch }) => stretch && stretch.row >= 0) ?? candidates[0];
    }
    return null;
  }

  /** @param {URLSearchParams} params */
  select(params) {
    this.#colourDropdown.value = params.get("colour") === "state" ? "state" : "class";
    this.#highlight(params.get("pc"));
    const moment = this.#momentFromParams(params);
    const [from, to] = [Number(params.get("from")), Number(params.get("to"))];
    if (from < to) this.#showRange(from, to);
    else if (moment && (moment.mark !== undefined || !params.has("slot"))) this.#zoomTo(moment);
    else this.keys.f();
    this.#selectMoment(moment);
    const sought = this.#highlightedPc ? "instruction" : params.has("scope") && "marker";
    if (sought && !moment && !(from < to)) {
      this.#inspector.prepend(
        h("h3", "", `That ${sought} is in no wave that is held; see --full-waves.`),
      );
    }
  }
}

/** @param {Views} views @returns {Promise<Shown>} */
export async function timelinePage(views) {
  const data = await loadTimeline(views);
  if (data.slots.length) return new TimelinePage(views, data);
  return sheet(emptyNote("The trace has no wave."), diagnosticList(views.summary.findings));
}
