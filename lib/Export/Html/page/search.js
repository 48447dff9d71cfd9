// Finds instructions, addresses, source text, functions and scopes.
import { clamp } from "./common/algorithms.js";
import { index, linesOf, sideNames, viewsOf } from "./common/data.js";
import { fill, h } from "./common/dom.js";
import { amount, lineText, pcText, percent } from "./common/format.js";
import { lineKey } from "./common/listing.js";
import { currentDispatch, hrefTo } from "./common/route.js";

/**
 * @typedef {object} Match
 * @property {string} place
 * @property {string} text
 * @property {number} cycles
 * @property {string} page
 * @property {Params} params
 * @property {boolean} [isExact] Whether the query is its address, or its file and line.
 */

/**
 * Returns everything that contains every word of `query`.
 * @param {Views} views @param {string} query
 */
async function matchesOf(views, query) {
  const words = query.toLowerCase().split(/\s+/);
  /** @type {Match[]} */
  const matches = [];
  /** @param {Match} match */
  const offer = (match) => {
    const haystack = `${match.place} ${match.text}`.toLowerCase();
    const place = match.place.toLowerCase();
    const isExact =
      /\d/.test(query) &&
      [place, place.replace(/^(\d+:)?0x/, "0x"), place.replace(/^(\d+:)?0x/, "")].includes(
        words.join(" "),
      );
    if (words.every((word) => haystack.includes(word))) matches.push({ ...match, isExact });
  };
  const marks = [...views.markers.scopes, ...views.markers.points];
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
  return matches;
}

/**
 * Searches the dispatch that is shown, or both of a comparison. Exact matches come first, and then
 * those with the most cycles.
 * @param {string} query
 * @param {boolean} areSidesEqual Otherwise the matches of the side that is shown come first.
 */
async function rankedMatches(query, areSidesEqual) {
  const current = currentDispatch();
  const sides = index.comparison === null ? [current] : [current, 1 - current];
  const found = await Promise.all(
    sides.map(async (dispatch, order) => {
      const views = await viewsOf(dispatch);
      const [whole, rank] = [views.summary.total.cycles, areSidesEqual ? 0 : order];
      return (await matchesOf(views, query)).map((match) => ({ ...match, dispatch, whole, rank }));
    }),
  );
  return found
    .flat()
    .sort(
      (a, b) => Number(b.isExact) - Number(a.isExact) || a.rank - b.rank || b.cycles - a.cycles,
    );
}

/** @param {() => boolean} showsBothSides */
export function searchBox(showsBothSides) {
  const shownAtFirst = 40;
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
  const search = async (maxShown = shownAtFirst) => {
    const query = input.value.trim();
    const matches = query ? await rankedMatches(query, showsBothSides()) : [];
    if (query !== input.value.trim()) return;
    const isCompared = index.comparison !== null;
    const links = matches
      .slice(0, maxShown)
      .map(({ place, text, cycles, page, params, dispatch, whole }) =>
        h(
          "a",
          { href: hrefTo(page, isCompared ? { of: dispatch, ...params } : params) },
          isCompared && h("span", "dim", sideNames[dispatch]),
          h("span", "", cycles > 0 && cycles <= whole && percent(cycles, whole)),
          h("span", "dim place", place),
          text.trim().slice(0, 200),
        ),
      );
    const count = `${amount(matches.length)} found`;
    const onclick = () => search(5 * maxShown);
    fill(
      results,
      links,
      matches.length > maxShown
        ? h("button", { className: "more", onclick }, `Show more: ${amount(maxShown)} of ${count}`)
        : h("p", "dim", count),
    );
    results.hidden = !query || document.activeElement !== input;
    choose(maxShown === shownAtFirst ? 0 : maxShown / 5);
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
  results.onclick = ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) input.blur();
  };
  return { input, element: h("div", "search", input, results) };
}
