// Source and disassembly side by side. A selection in either marks what belongs to it in the other.
import { bar, fill, h, notFoundNote, styled } from "../common/dom.js";
import { amount, counted, lineText, pcText, percent } from "../common/format.js";
import { VirtualList } from "../common/list.js";
import { lineKey, listingOf, missingCodeSheet } from "../common/listing.js";
import { classOf } from "../common/palette.js";
import { follow, hrefTo, linkTo, rememberSelection } from "../common/route.js";
import { inspectInstruction, inspectLine } from "./inspector.js";
import { SourcePane } from "./source.js";

/** @param {Loop} loop */
function loopHeading(loop) {
  const iteration = loop.later_iterations ?? loop.first_iteration;
  return [
    "loop",
    loop.trips && `: ${counted(loop.trips.p50, "trip")}`,
    iteration && ` of ${counted(iteration.p50, "cycle")}`,
    loop.matrix_efficiency !== null && `, matrix ${percent(loop.matrix_efficiency)}`,
  ]
    .filter(Boolean)
    .join("");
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
    const heads = ["share", "exposed", "runs", "a run", "address", "instruction"];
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
    const digits = this.#listing.entries.reduce(
      (most, { code }) => Math.max(most, code?.pc.address.toString(16).length ?? 0),
      "address".length,
    );
    assembly.style.setProperty("--address", `${digits + 1}ch`);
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
      Enter: () => follow(hrefTo("timeline", { pc: this.#pcOf(this.#selected) })),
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
      const title = loopHeading(loop);
      const text = linkTo("loops", { pc: pcText(loop.header) }, title);
      return h(
        "div",
        "row loop",
        h("span", "", percent(loop.cycles, total.cycles)),
        h("span", { className: "text", title }, rails, text),
      );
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
    /** @param {string | undefined} file */
    const frameIn = (file) => frames.find((frame) => frame.file === file) ?? frames[0];
    const firstFile = this.#views.sources[0]?.file ?? "";
    this.#source.file ||= firstFile;
    const frame = chosenFrame ?? frameIn(this.#source.file);
    this.#showLine(frame);
    fill(this.#inspector, inspectInstruction(this.#views, code, frames));
    this.#list.reveal(i);
    // The address names the open file unless the pc alone would open it too.
    const isImplied = !chosenFrame && this.#source.file === (frameIn(firstFile)?.file ?? firstFile);
    rememberSelection(
      "code",
      isImplied ? { pc } : { pc, file: this.#source.file, line: frame?.line },
    );
  }

  /** @param {string} file @param {number | null} chosenLine The default is the file's hottest. */
  #selectLine(file, chosenLine) {
    const line = chosenLine ?? this.#source.hottestLine(file);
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
    const [pc, file] = [params.get("pc"), params.get("file")];
    const i = this.#listing.atPc.get(pc ?? "");
    const line = Number(params.get("line")) || null;
    if (i !== undefined) this.#selectEntry(i, file ? { file, line, function: null } : undefined);
    else if (pc) this.#selectNothing(`No instruction of this dispatch is at ${pc}.`);
    else if (!file) this.#selectEntry(this.#ranked[0]);
    else if (this.#views.sources.some((source) => source.file === file))
      this.#selectLine(file, line);
    else this.#selectNothing(`No instruction that ran is from ${file}.`);
  }

  /** @param {string} reason */
  #selectNothing(reason) {
    this.#selected = -1;
    this.#line = null;
    this.#tied.clear();
    this.#source.file ||= this.#views.sources[0]?.file ?? "";
    this.#showLine(undefined);
    fill(this.#inspector, h("div", "", notFoundNote(reason)));
    this.#list.draw();
  }
}

/** @param {Views} views @returns {Shown} */
export function codePage(views) {
  return missingCodeSheet(views) ?? new CodePage(views);
}
