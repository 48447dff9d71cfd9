// Source and disassembly side by side. A selection in either marks what belongs to it in the other.
import { bar, fill, h, styled } from "../common/dom.js";
import { amount, counted, lineText, pcText, percent } from "../common/format.js";
import { VirtualList } from "../common/list.js";
import { lineKey, listingOf, missingCodeSheet } from "../common/listing.js";
import { classOf } from "../common/palette.js";
import { hrefTo, linkTo, rememberSelection } from "../common/route.js";
import { inspectInstruction, inspectLine } from "./inspector.js";
import { SourcePane } from "./source.js";

/** @param {Loop} loop @param {number} whole */
function loopHeading(loop, whole) {
  const iteration = loop.later_iterations ?? loop.first_iteration;
  return [
    `loop: ${percent(loop.cycles, whole)} of the cycles`,
    loop.trips && `, ${counted(loop.trips.p50, "trip")}`,
    iteration && ` of ${counted(iteration.p50, "cycle")}`,
    loop.matrix_efficiency !== null && `, matrix ${percent(loop.matrix_efficiency)}`,
  ];
}

class CodePage {
  #selected = -1;
  /** @type {Source | null} */
  #line = null;
  /** The entries of the selected line, and those tied to the selected wait or access. */
  #sameLine = new Set();
  #tied = new Set();
  #previous = -1;
  #inspector = h("div", "inspector");
  #views;
  #listing;
  #source;
  #list;
  /** The entries that ran, the heaviest first. */
  #ranked;

  /** @param {Views} views */
  constructor(views) {
    this.#views = views;
    this.#listing = listingOf(views);
    this.#ranked = (views.hotspots.instructions ?? []).flatMap(
      (row) => this.#listing.atPc.get(pcText(row.pc)) ?? [],
    );
    this.#source = new SourcePane(views, (file, line) => this.#selectLine(file, line));
    this.#list = new VirtualList(
      "Disassembly",
      (i) => this.#row(i),
      (i) => this.#selectEntry(i),
    );
    const heads = ["share", "exposed", "hits", "a hit", "address", "instruction"];
    const assembly = h(
      "div",
      "pane assembly",
      h(
        "div",
        "row head",
        heads.map((name) => h("span", "", name)),
      ),
      !views.sources.length &&
        h(
          "p",
          "finding note",
          views.summary.findings.some(({ kind }) => kind === "damaged_debug_info")
            ? "The code's debug information is damaged, so there are no source lines."
            : "The code has no line information. Compile with -gline-tables-only.",
        ),
      this.#list.element,
    );
    const panes = h("div", "panes", views.sources.length > 0 && this.#source.element, assembly);
    this.element = h("div", "full", panes, this.#inspector);
    this.keys = {
      j: () => this.#move(1),
      k: () => this.#move(-1),
      ArrowDown: () => this.#move(1),
      ArrowUp: () => this.#move(-1),
      n: () => this.#moveInRanking(1),
      p: () => this.#moveInRanking(-1),
      w: () =>
        this.#selectEntry(
          this.#tied.has(this.#previous) ? this.#previous : ([...this.#tied][0] ?? -1),
        ),
      Enter: () => location.assign(hrefTo("timeline", { pc: this.#pcOf(this.#selected) })),
    };
  }

  /** @param {number} i */
  #pcOf(i) {
    return pcText(this.#listing.entries[i]?.code?.pc ?? null) || null;
  }

  /** @param {number} i */
  #row(i) {
    const { code, heading, loop, depth, frames } = this.#listing.entries[i];
    const { total, simds } = this.#views.summary;
    const rails = h("span", "rails", "│ ".repeat(loop ? depth - 1 : depth), loop && "┌ ");
    if (loop) {
      const text = linkTo("loops", { pc: pcText(loop.header) }, loopHeading(loop, total.cycles));
      return h("div", "row loop", h("span", "text", rails, text));
    }
    if (!code) return h("div", { className: "row function", title: heading }, heading);
    const maxCycles = this.#listing.entries[this.#ranked[0]]?.code?.cycles ?? 1;
    const marks = [
      i === this.#selected && "selected",
      this.#sameLine.has(i) && "related",
      this.#tied.has(i) && "tied",
      !code.hits && "cold",
    ];
    /**
     * Tiny shares are left blank, so that large ones stand out.
     * @param {number} part @param {number} whole
     */
    const share = (part, whole) => part > 0 && 1000 * part >= whole && percent(part, whole);
    return h(
      "div",
      ["row", ...marks].filter(Boolean).join(" "),
      h("span", "", bar(code.cycles / maxCycles, share(code.cycles, total.cycles))),
      h("span", "", share(code.exposed, simds.cycles)),
      h("span", "dim", code.runs > 0 && amount(code.runs)),
      h("span", "", code.runs > 0 && amount(Math.round(code.cycles / code.runs))),
      h("span", "dim", code.pc.address.toString(16)),
      h(
        "span",
        { className: "text", title: code.instruction },
        rails,
        styled(h("i", "chip"), { background: classOf(code.kind).colour }),
        code.instruction,
      ),
      h(
        "span",
        "dim",
        this.#tied.has(i) &&
          h("b", { className: "bad", title: "Tied to the selection by a wait" }, "◆ "),
        frames[0]?.file === this.#source.file ? frames[0].line : lineText(frames[0]),
      ),
    );
  }

  /** @param {Source | undefined} frame */
  #showLine(frame) {
    this.#sameLine = new Set(frame && this.#listing.atLine.get(lineKey(frame)));
    void this.#source.show(frame?.file ?? this.#source.file, frame?.line ?? null);
  }

  /** @param {number} i @param {Source} [chosenFrame] One of its frames. */
  #selectEntry(i, chosenFrame) {
    const { code, frames } = this.#listing.entries[i] ?? {};
    if (!code) return;
    const pc = pcText(code.pc);
    if (i !== this.#selected) this.#previous = this.#selected;
    this.#selected = i;
    this.#line = null;
    this.#tied = new Set(this.#listing.tiedTo(pc));
    const file = this.#source.file || (this.#views.sources[0]?.file ?? "");
    this.#source.file = file;
    this.#showLine(chosenFrame ?? frames.find((frame) => frame.file === file) ?? frames[0]);
    fill(this.#inspector, inspectInstruction(this.#views, code, frames));
    this.#list.reveal(i);
    rememberSelection("code", { pc, file: chosenFrame?.file, line: chosenFrame?.line });
  }

  /** @param {string} file @param {number | null} line */
  #selectLine(file, line) {
    const frame = { file, line, function: null };
    this.#selected = -1;
    this.#line = frame;
    this.#tied.clear();
    this.#showLine(frame);
    const codes = [...this.#sameLine].flatMap((i) => this.#listing.entries[i].code ?? []);
    fill(this.#inspector, inspectLine(this.#views, frame, codes));
    const first = this.#ranked.find((i) => this.#sameLine.has(i)) ?? [...this.#sameLine][0];
    if (first === undefined) this.#list.draw();
    else this.#list.reveal(first);
    rememberSelection("code", { file, line });
  }

  /** Selects the next instruction, or the next line that ran. @param {1 | -1} step */
  #move(step) {
    if (this.#line) {
      const { file, line } = this.#line;
      const lines = this.#source.linesThatRan(file);
      const current = line ?? 0;
      const next =
        step > 0
          ? lines.find((number) => number > current)
          : lines.findLast((number) => number < current);
      if (next) this.#selectLine(file, next);
      return;
    }
    const { entries } = this.#listing;
    let i = this.#selected + step;
    while (entries[i] && !entries[i].code) i += step;
    this.#selectEntry(i);
  }

  /** @param {1 | -1} step */
  #moveInRanking(step) {
    this.#selectEntry(this.#ranked[this.#ranked.indexOf(this.#selected) + step] ?? this.#ranked[0]);
  }

  /** @param {URLSearchParams} params */
  select(params) {
    this.#list.resize(this.#listing.entries.length);
    const i = this.#listing.atPc.get(params.get("pc") ?? "");
    const file = params.get("file");
    const line = Number(params.get("line")) || null;
    if (i !== undefined) this.#selectEntry(i, file ? { file, line, function: null } : undefined);
    else if (file) this.#selectLine(file, line);
    else this.#selectEntry(this.#ranked[0]);
  }
}

/** @param {Views} views @returns {Shown} */
export function codePage(views) {
  return missingCodeSheet(views) ?? new CodePage(views);
}
