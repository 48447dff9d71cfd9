// For figures.py: everything on the shown page that can hold a figure, as blocks of named cells.
() => {
  const main = document.querySelector("main");
  const textOf = (element) => element.innerText.replace(/\s+/g, " ").trim();
  const headingOf = (element) => element.closest("section")?.querySelector("h2")?.innerText ?? "";
  /** A name that comes again gets a prime. */
  const named = (names, texts) => {
    const cells = {};
    for (let [i, name] of names.entries()) {
      while (name in cells) name += "'";
      cells[name] = texts[i] ?? "";
    }
    return cells;
  };
  const readTable = (box) => {
    const [head, ...lines] = box.firstChild.rows;
    const rows = [];
    for (const line of lines) {
      if (line.className === "below") rows.at(-1).below = [...line.querySelectorAll(".table")].map(readTable);
      else rows.push({ cells: named([...head.cells].map(textOf), [...line.cells].map(textOf)) });
    }
    const more = box.lastChild;
    const count = more.hidden ? rows.length : Number(/of ([\d,]+)/.exec(more.innerText)[1].replaceAll(",", ""));
    return { kind: "rows", heading: headingOf(box), rows, count, is_cut: box.scrollWidth > box.clientWidth + 1 };
  };
  const readList = (pane) => {
    const names = [...pane.querySelector(".head").children].map((cell) => (cell.options ? "line" : textOf(cell)));
    const rows = [...pane.querySelectorAll(".rows .row:not(.function)")];
    return {
      kind: "rows",
      heading: pane.querySelector(".list").ariaLabel,
      rows: rows.map((row) => ({
        cells: {
          ...named(row.matches(".loop") ? ["share", "loop"] : names, [...row.children].map(textOf)),
          ...(row.matches(".loop") && { link: row.querySelector("a").hash }),
          ...(pane.matches(".source") && { file: pane.querySelector("select").value }),
        },
      })),
      is_cut: rows.some((row) =>
        [...row.querySelectorAll(".loop > .text, .row > .dim")].some((cell) => cell.scrollWidth > cell.clientWidth + 1),
      ),
    };
  };
  const readFigures = (list) => {
    const [names, values] = ["dt", "dd"].map((tag) => [...list.querySelectorAll(tag)].map(textOf));
    return { kind: "figures", heading: headingOf(list), rows: [{ cells: named(names, values) }] };
  };
  const all = (selector) => [...main.querySelectorAll(selector)];
  return {
    width: innerWidth,
    text: textOf(main),
    blocks: [
      ...all(".table:not(.below *)").map(readTable),
      ...all(".pane").map(readList),
      ...all(".figures").map(readFigures),
    ],
    // What the timeline says is held to `sqtt dump` instead.
    sentences: all(":is(h2, h3, p, .gain):not(.moment *, .holdings, .legend, .sides h3)").map(textOf),
    turns: all(".words > span").filter((label) => label.innerText.startsWith("turn")).length,
  };
};
