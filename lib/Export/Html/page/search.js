// Finds instructions, addresses, source text, functions and scopes.
import { clamp } from "./common/algorithms.js";
import { linesOf } from "./common/data.js";
import { fill, h } from "./common/dom.js";
import { amount, lineText, pcText, percent } from "./common/format.js";
import { lineKey } from "./common/listing.js";
import { hrefTo } from "./common/route.js";

/** @typedef {{place: string, text: string, cycles: number, page: string, params: Params}} Match */

/**
 * Returns everything that contains every word of `query`, with the most cycles first.
 * @param {Views} views @param {string} query
 */
async function matchesOf(views, query) {
  const words = query.toLowerCase().split(/\s+/);
  /** @type {Match[]} */
  const matches = [];
  /** @param {Match} match */
  const offer = (match) => {
    const haystack = `${match.place} ${match.text}`.toLowerCase();
    if (words.every((word) => haystack.includes(word))) matches.push(match);
  };
  const marks = [...(views.markers?.scopes ?? []), ...(views.markers?.points ?? [])];
  for (const name of new Set(marks.filter((mark) => mark.depth).map((mark) => mark.name))) {
    offer({
      place: "marker",
      text: name,
      cycles: Number.MAX_VALUE,
      page: "timeline",
      params: { scope: name },
    });
  }
  for (const { name, pc, cycles, depth } of views.tree.nodes.filter(
    (node, i, nodes) => node.name && nodes[i + 1]?.depth > node.depth,
  )) {
    offer({
      place: depth ? "inlined" : "function",
      text: name,
      cycles,
      page: "code",
      params: { pc: pcText(pc) },
    });
  }
  for (const { pc, instruction, cycles } of views.annotate.functions.flatMap(
    (func) => func.instructions,
  )) {
    offer({
      place: pcText(pc),
      text: instruction,
      cycles,
      page: "code",
      params: { pc: pcText(pc) },
    });
  }
  const costs = new Map(
    views.tree.lines.map((line) => [line.source && lineKey(line.source), line.cycles]),
  );
  for (const { file, part } of views.sources) {
    for (const [i, text] of part === null ? [] : (await linesOf(part)).entries()) {
      const frame = { file, line: i + 1, function: null };
      const cycles = costs.get(lineKey(frame)) ?? 0;
      offer({ place: lineText(frame), text, cycles, page: "code", params: frame });
    }
  }
  return matches.sort((a, b) => b.cycles - a.cycles);
}

/** @param {() => Promise<Views>} currentViews */
export function searchBox(currentViews) {
  const maxShown = 40;
  const input = h("input", { type: "search", placeholder: "Search  /", ariaLabel: "Search" });
  const results = h("div", { className: "results", hidden: true });
  let chosen = 0;
  let pending = Promise.resolve();
  /** @param {number} i */
  const choose = (i) => {
    const links = results.querySelectorAll("a");
    links[chosen]?.classList.remove("selected");
    chosen = clamp(i, 0, links.length - 1);
    links[chosen]?.classList.add("selected");
    links[chosen]?.scrollIntoView({ block: "nearest" });
  };
  const search = async () => {
    const query = input.value.trim();
    const views = await currentViews();
    const matches = query ? await matchesOf(views, query) : [];
    if (query !== input.value.trim()) return;
    const whole = views.summary.total.cycles;
    const links = matches.slice(0, maxShown).map(({ place, text, cycles, page, params }) => {
      const share = h("span", "", cycles > 0 && cycles <= whole && percent(cycles, whole));
      return h(
        "a",
        { href: hrefTo(page, params) },
        share,
        h("span", "dim place", place),
        text.trim().slice(0, 200),
      );
    });
    fill(results, links, h("p", "dim", `${amount(matches.length)} found`));
    results.hidden = !query || document.activeElement !== input;
    choose(0);
  };
  input.oninput = input.onfocus = () => {
    pending = search();
  };
  input.onkeydown = async (event) => {
    if (event.key === "Escape") input.blur();
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      choose(chosen + (event.key === "ArrowDown" ? 1 : -1));
    }
    if (event.key !== "Enter") return;
    await pending;
    results.querySelectorAll("a")[chosen]?.click();
  };
  input.onblur = () => {
    results.hidden = true;
  };
  // Otherwise the input would lose the focus, and the results would go before the click.
  results.onmousedown = (event) => event.preventDefault();
  results.onclick = () => input.blur();
  return { input, element: h("div", "search", input, results) };
}
