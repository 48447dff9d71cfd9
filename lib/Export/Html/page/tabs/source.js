// The pane that shows one source file, with the cycles of each line.
import { linesOf } from "../common/data.js";
import { bar, dropdown, h } from "../common/dom.js";
import { baseName, percent } from "../common/format.js";
import { VirtualList } from "../common/list.js";
import { lineKey } from "../common/listing.js";

/** @type {Record<string, string>} */
const absenceReasons = {
  off: "The source was left out by --no-source.",
  missing: "This file was not found. If it has moved, give --source-map OLD=NEW.",
  large: "This file was left out for its size.",
  unproven:
    "This file was left out, because no checksum shows that it is the kernel's source. If it is, name its folder with --source-dir.",
  edited: "This file was left out, because it has changed since it was compiled.",
};

export class SourcePane {
  file = "";
  /** @type {string[]} */
  #text = [];
  /** Without the text, only the lines that ran are shown. @type {number[]} */
  #numbers = [];
  /** @type {number | null} */
  #selected = null;
  #note = h("p", { className: "finding note", hidden: true });
  #views;
  #costs;
  #list;
  #fileDropdown;

  /**
   * @param {Views} views
   * @param {(file: string, line: number | null) => void} onSelect
   */
  constructor(views, onSelect) {
    this.#views = views;
    this.#costs = new Map(views.tree.lines.map((row) => [row.source && lineKey(row.source), row]));
    const maxCycles = views.tree.lines.reduce((top, row) => Math.max(top, row.cycles), 1);
    this.#list = new VirtualList(
      "Source",
      (i) => this.#row(this.#numbers[i], maxCycles),
      (i) => onSelect(this.file, this.#numbers[i]),
    );
    this.#fileDropdown = dropdown(
      "Source file",
      views.sources.map(({ file }) => [file, `${baseName(file)}  (${file})`]),
      (file) => onSelect(file, null),
    );
    const head = h(
      "div",
      "row head",
      h("span", "", "share"),
      h("span", "", "exposed"),
      this.#fileDropdown,
    );
    this.element = h("div", "pane source", head, this.#note, this.#list.element);
  }

  /** @param {number} line @param {number} maxCycles */
  #row(line, maxCycles) {
    const cost = this.#costs.get(lineKey({ file: this.file, line }));
    const { total, simds } = this.#views.summary;
    return h(
      "div",
      `row${line === this.#selected ? " selected" : ""}${cost ? "" : " cold"}`,
      h("span", "", cost && bar(cost.cycles / maxCycles, percent(cost.cycles, total.cycles))),
      h("span", "", cost && percent(cost.exposed, simds.cycles)),
      h("span", "dim", line),
      h("span", "text", this.#text[line - 1]?.slice(0, 1000)),
    );
  }

  /** The lines of `file` that ran, in order. @param {string} file */
  linesThatRan(file) {
    return this.#views.tree.lines.flatMap(({ source }) =>
      source?.file === file && source.line ? [source.line] : [],
    );
  }

  /** @param {string} file */
  hottestLine(file) {
    const lines = this.#views.tree.lines.filter(({ source }) => source?.file === file);
    return lines.sort((a, b) => b.cycles - a.cycles)[0]?.source?.line ?? null;
  }

  /** @param {string} file @param {number | null} line */
  async show(file, line) {
    const source = this.#views.sources.find((candidate) => candidate.file === file);
    if (!source) return;
    this.file = file;
    this.#selected = line;
    const text = source.part === null ? [] : await linesOf(source.part);
    if (this.file !== file || this.#selected !== line) return;
    const ran = this.linesThatRan(file);
    const beyond = ran.filter((number) => number > text.length);
    this.#text = text;
    this.#numbers = [...text.map((_, i) => i + 1), ...beyond];
    this.#fileDropdown.value = file;
    this.#note.hidden = !source.absence && !beyond.length;
    this.#note.textContent = source.absence
      ? absenceReasons[source.absence]
      : "This file is shorter than the one that was compiled.";
    this.#list.resize(this.#numbers.length);
    this.#list.reveal(Math.max(0, this.#numbers.indexOf(line ?? ran[0])));
  }
}
