// Traced addresses: each site's demand beside the ideal, and where the lanes of its worst
// instruction fall.
import { shortName } from "../common/data.js";
import {
  emptyNote,
  figures,
  fill,
  h,
  notFoundNote,
  section,
  sheet,
  styled,
  withTip,
} from "../common/dom.js";
import { amount, baseName, percent } from "../common/format.js";
import { paleColour } from "../common/palette.js";
import { linkTo } from "../common/route.js";
import { diagnosticList, table } from "../common/table.js";

/**
 * A word of four bytes, and the lanes that touch it.
 * @typedef {{index: number, lanes: Lane[]}} Word
 */

const lanesOfOneColour = 16;

/** @param {number} lane */
function laneColour(lane) {
  return paleColour(Math.floor(lane / lanesOfOneColour));
}

/** @param {Lane[]} lanes */
function laneLegend(lanes) {
  const firsts = new Set(lanes.map(({ lane }) => lane - (lane % lanesOfOneColour)));
  return h(
    "p",
    "legend",
    [...firsts].map((first) =>
      h(
        "span",
        "",
        styled(h("i", "chip"), { background: laneColour(first) }),
        `lanes ${first} to ${first + lanesOfOneColour - 1}`,
      ),
    ),
    h("span", "dim", "+: further lanes share the word"),
  );
}

/**
 * @param {Lane[]} lanes
 * @param {number} width
 * @param {boolean} areShared Whether one access serves all lanes that touch a word.
 * @returns {Word[]} In order of address.
 */
function wordsOf(lanes, width, areShared = true) {
  /** @type {Map<string, Word>} */
  const words = new Map();
  for (const lane of lanes) {
    const end = Math.ceil((lane.offset + width) / 4);
    for (let index = Math.floor(lane.offset / 4); index < end; index++) {
      const key = areShared ? `${index}` : `${index} ${lane.lane}`;
      words.set(key, { index, lanes: [...(words.get(key)?.lanes ?? []), lane] });
    }
  }
  return [...words.values()].sort((a, b) => a.index - b.index);
}

/**
 * @param {Word[]} words
 * @param {number} columns
 * @param {(word: number) => string} rowOf Returns the label of a word's row.
 * @param {(column: number) => string} headOf
 */
function wordGrid(words, columns, rowOf, headOf) {
  /** @type {Map<string, (Word | undefined)[]>} */
  const rows = new Map();
  for (const word of words) {
    const label = rowOf(word.index);
    const row = rows.get(label) ?? Array.from({ length: columns });
    row[word.index % columns] = word;
    rows.set(label, row);
  }
  /** @param {Word | undefined} word */
  const cell = (word) => {
    if (!word) return h("i", "");
    const { lanes } = word;
    const element = h("i", "used", lanes[0].lane, lanes.length > 1 && "+");
    return withTip(styled(element, { background: laneColour(lanes[0].lane) }), () =>
      lanes.map(({ lane, offset }) => `lane ${lane} at ${amount(offset)}`).join("; "),
    );
  };
  const heads = Array.from({ length: columns }, (_, column) => h("small", "", headOf(column)));
  const body = [...rows].map(([label, row]) => [h("span", "", label), row.map(cell)]);
  return styled(h("div", "words", h("span", ""), heads, body), {
    gridTemplateColumns: `max-content repeat(${columns}, minmax(22px, 28px))`,
  });
}

/** @param {AccessSample} sample @param {Memory["hardware"]} hardware @param {boolean} isAtomic */
function laneDiagram(
  { lanes, width, bank_turns, cache_lines },
  { cache_line_bytes, lds_banks },
  isAtomic,
) {
  if (cache_lines && width) {
    const columns = cache_line_bytes / 4;
    return [
      h(
        "p",
        "caption",
        "Each row is a cache line, and each cell four bytes, with the lane that touches it.",
      ),
      laneLegend(lanes),
      wordGrid(
        wordsOf(lanes, width),
        columns,
        (word) => `+${amount(Math.floor(word / columns) * cache_line_bytes)}`,
        (column) => (column % 4 ? "" : String(4 * column)),
      ),
    ];
  }
  if (!bank_turns || !width)
    return h(
      "p",
      "sketch",
      lanes.map(({ lane, offset }) => `${lane}: ${offset}  `),
    );
  const groups = [...new Set(lanes.map((lane) => lane.group))].map((group) => {
    const turns = new Array(lds_banks).fill(0);
    const groupLanes = lanes.filter((lane) => lane.group === group);
    return wordGrid(
      wordsOf(groupLanes, width, !isAtomic),
      lds_banks,
      (word) => `turn ${++turns[word % lds_banks]}`,
      (bank) => (bank % 4 ? "" : String(bank)),
    );
  });
  return [
    h(
      "p",
      "caption",
      "A grid for each group of lanes that LDS serves together. Each column is a bank; words that share one take turns.",
      isAtomic && " So do the lanes of an atomic that share a word.",
    ),
    laneLegend(lanes),
    groups,
  ];
}

/** @param {AccessSite} site */
function placeOf({ location, space, access }) {
  const [, file, line] = /^(.*?):(\d+)/.exec(location ?? "") ?? [];
  const place = file ? `${baseName(file)}:${line}` : (location ?? "an unknown line");
  return { file, line, text: `${space.replace("lds", "LDS")} ${access} at ${place}` };
}

/** @param {Views} views @param {AccessSite} site @param {Memory["hardware"]} hardware */
function siteSection(views, site, hardware) {
  const { sample } = site;
  const { file, line, text } = placeOf(site);
  const source =
    file &&
    views.sources.find(
      (candidate) => candidate.file === file || candidate.file.endsWith(`/${file}`),
    );
  const demand = sample?.cache_lines ?? sample?.bank_turns;
  const hasNamesake = views.memory.sites?.some(
    ({ id, kernel }) => id === site.id && kernel !== site.kernel,
  );
  return section(
    `Site ${site.id}${hasNamesake ? ` of ${shortName(site.kernel)}` : ""}: the ${text}, lane by lane`,
    "Its most wasteful instruction.",
    source && h("p", "links", linkTo("code", { file: source.file, line }, "Its code")),
    sample
      ? [
          figures([
            ["Pattern", sample.pattern],
            ["Bytes a lane", sample.width ? amount(sample.width) : "unknown"],
            ["Stride", sample.stride !== null && amount(sample.stride)],
            [sample.bank_turns ? "Turns" : "Cache lines", demand && amount(demand.actual)],
            ["Ideal", demand && amount(demand.ideal)],
          ]),
          laneDiagram(sample, hardware, site.access === "atomic"),
        ]
      : emptyNote("No lane was active."),
  );
}

/** @param {Views} views @returns {Shown} */
export function memoryPage(views) {
  const { memory } = views;
  const sites = memory.sites ?? [];
  if (!sites.length)
    return sheet(emptyNote("No addresses could be read."), diagnosticList(memory.findings));
  const [ranking, detail] = [h("div", ""), h("div", "")];
  /** @type {AccessSite | undefined} */
  let shownSite;
  /** @param {AccessSite} site */
  const demandOf = (site) => site.cache_lines ?? site.bank_turns;
  /** @param {AccessSite} selected */
  const siteTable = (selected) =>
    table(
      sites,
      [
        { name: "actual", number: (row) => demandOf(row)?.actual },
        { name: "ideal", number: (row) => demandOf(row)?.ideal },
        {
          name: "of",
          cell: (row) => (row.bank_turns ? "bank turns" : row.cache_lines && "cache lines"),
        },
        { name: "worst ways", number: (row) => row.bank_turns?.worst_ways },
        { name: "instructions", number: (row) => row.instructions },
        { name: "active lanes", cell: (row) => percent(row.active_lanes, row.all_lanes) },
        { name: "pattern", cell: (row) => row.pattern },
        { name: "id", number: (row) => row.id },
        {
          name: "site",
          wide: true,
          cell: (row) =>
            linkTo(
              "memory",
              { site: sites.indexOf(row) },
              placeOf(row).text,
              row.width_is_assumed && " ?",
            ),
        },
      ],
      { limit: 6, selected },
    );
  return {
    ...sheet(
      section(
        "Memory accesses",
        "Summed over the waves that sent addresses, the most waste first.",
        ranking,
      ),
      diagnosticList(memory.findings),
      detail,
    ),
    select(params) {
      const [number, worst] = [params.get("site"), params.get("worst")];
      const named = number
        ? sites[Number(number)]
        : sites.find(({ space }) => !worst || (space === "lds") === (worst === "lds"));
      const site = named ?? sites[0];
      if (site !== shownSite) fill(ranking, siteTable(site));
      shownSite = site;
      fill(
        detail,
        !named &&
          notFoundNote("The address names no site of this dispatch, so the first is shown."),
        siteSection(views, site, memory.hardware),
      );
      if (number || worst) detail.querySelector("h2")?.scrollIntoView({ block: "nearest" });
    },
  };
}
