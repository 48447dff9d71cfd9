// Traced addresses: each site's demand beside the ideal, and where the lanes of its worst
// instruction fall.
import { emptyNote, figures, fill, h, section, sheet, styled, withTip } from "../common/dom.js";
import { amount, baseName, percent } from "../common/format.js";
import { paleColour } from "../common/palette.js";
import { linkTo } from "../common/route.js";
import { diagnosticList, table } from "../common/table.js";

/**
 * A word of four bytes, and the lanes that touch it.
 * @typedef {{index: number, lanes: Lane[]}} Word
 */

/** @param {Lane[]} lanes @param {number} width @returns {Word[]} In order of address. */
function wordsOf(lanes, width) {
  /** @type {Map<number, Word>} */
  const words = new Map();
  for (const lane of lanes) {
    const end = Math.ceil((lane.offset + width) / 4);
    for (let index = Math.floor(lane.offset / 4); index < end; index++) {
      words.set(index, { index, lanes: [...(words.get(index)?.lanes ?? []), lane] });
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
    return withTip(styled(element, { background: paleColour(lanes[0].lane >> 4) }), () =>
      lanes.map(({ lane, offset }) => `lane ${lane} at ${amount(offset)}`).join("; "),
    );
  };
  const heads = Array.from({ length: columns }, (_, column) => h("small", "", headOf(column)));
  const body = [...rows].map(([label, row]) => [h("span", "", label), row.map(cell)]);
  return styled(h("div", "words", h("span", ""), heads, body), {
    gridTemplateColumns: `max-content repeat(${columns}, minmax(16px, 28px))`,
  });
}

/** @param {AccessSample} sample @param {Memory["hardware"]} hardware */
function laneDiagram({ lanes, width, bank_turns, cache_lines }, { cache_line_bytes, lds_banks }) {
  if (cache_lines && width) {
    const columns = cache_line_bytes / 4;
    return [
      h(
        "p",
        "caption",
        "Each row is a cache line, and each cell four bytes, with the lane that touches it.",
      ),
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
      wordsOf(groupLanes, width),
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
    ),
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
  return section(
    `The ${text}, lane by lane`,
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
          laneDiagram(sample, hardware),
        ]
      : emptyNote("No lane was active."),
  );
}

/** @param {Views} views @returns {Shown} */
export function memoryPage(views) {
  const { memory } = views;
  const sites = memory?.sites ?? [];
  if (!memory || !sites.length) {
    return sheet(
      emptyNote(
        "The trace has no addresses. Compile with the plugin and SQTT_TRACE_ADDRESSES=memory,lds.",
      ),
      memory && diagnosticList(memory.findings),
    );
  }
  const detail = h("div", "");
  /** @param {AccessSite} site */
  const demandOf = (site) => site.cache_lines ?? site.bank_turns;
  const ranking = table(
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
        cell: (row) => linkTo("memory", { site: sites.indexOf(row) }, placeOf(row).text),
      },
    ],
    { limit: 6 },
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
      const site = sites[Number(params.get("site"))] ?? sites[0];
      fill(detail, siteSection(views, site, memory.hardware));
    },
  };
}
