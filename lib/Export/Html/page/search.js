// Finds instructions, addresses, source text, functions and scopes.
import { linesOf } from "./data.js";
import { fill, h } from "./dom.js";
import { amount, lineText, pcText, percent } from "./format.js";
import { lineKey } from "./listing.js";
import { hrefTo } from "./route.js";

/** @typedef {{place: string, text: string, cycles: number, page: string, params: Params}} Match */

/** All that holds every word of `query`, the heaviest first.
 * @param {Views} views @param {string} query */
async function matchesOf(views, query) {
  const words = query.toLowerCase().split(/\s+/);
  /** @type {Match[]} */
  const found = [];
  /** @param {Match} match */
  const offer = (match) => {
    const all = `${match.place} ${match.text}`.toLowerCase();
    if (words.every((word) => all.includes(word))) found.push(match);
  };
  const marks = [...(views.markers?.scopes ?? []), ...(views.markers?.points ?? [])];
  for (const name of new Set(marks.filter((own) => own.depth).map((own) => own.name))) {
    offer({
      place: "marker",
      text: name,
      cycles: Number.MAX_VALUE,
      page: "timeline",
      params: { scope: name },
    });
  }
  for (const { name, pc, cycles, depth } of views.tree.nodes.filter(
    (own, at, all) => own.name && all[at + 1]?.depth > own.depth,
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
    (own) => own.instructions,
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
    views.tree.lines.map((own) => [own.source && lineKey(own.source), own.cycles]),
  );
  for (const { file, part } of views.sources) {
    for (const [at, text] of part === null ? [] : (await linesOf(part)).entries()) {
      const frame = { file, line: at + 1, function: null };
      const cycles = costs.get(lineKey(frame)) ?? 0;
      offer({ place: lineText(frame), text, cycles, page: "code", params: frame });
    }
  }
  return found.sort((a, b) => b.cycles - a.cycles);
}

/** @param {() => Promise<Views>} currentViews */
export function searchBox(currentViews) {
  const mostShown = 40;
  const input = h("input", { type: "search", placeholder: "Search  /", ariaLabel: "Search" });
  const results = h("div", { className: "results", hidden: true });
  let chosen = 0;
  let pending = Promise.resolve();
  /** @param {number} at */
  const choose = (at) => {
    const links = results.querySelectorAll("a");
    links[chosen]?.classList.remove("selected");
    chosen = Math.max(0, Math.min(at, links.length - 1));
    links[chosen]?.classList.add("selected");
    links[chosen]?.scrollIntoView({ block: "nearest" });
  };
  const search = async () => {
    const query = input.value.trim();
    const views = await currentViews();
    const found = query ? await matchesOf(views, query) : [];
    if (query !== input.value.trim()) return;
    const whole = views.summary.total.cycles;
    const links = found.slice(0, mostShown).map(({ place, text, cycles, page, params }) => {
      const share = h("span", "", cycles > 0 && cycles <= whole && percent(cycles, whole));
      return h(
        "a",
        { href: hrefTo(page, params) },
        share,
        h("span", "dim place", place),
        text.trim().slice(0, 200),
      );
    });
    fill(results, links, h("p", "dim", `${amount(found.length)} found`));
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
