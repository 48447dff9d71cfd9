// The frame round the pages: the tabs, the choice of dispatch, the theme and the keys.

import { dispatchLabel, index, shortName, sideNames, viewsOf } from "./common/data.js";
import { dropdown, fill, h, showTip } from "./common/dom.js";
import { counterpartOf, saveScrolling } from "./common/place.js";
import {
  currentDispatch,
  follow,
  hrefBackTo,
  hrefTo,
  lastAddresses,
  route,
  wasLinkFollowed,
} from "./common/route.js";
import { searchBox } from "./search.js";
import { barriersPage } from "./tabs/barriers.js";
import { codePage } from "./tabs/code.js";
import { comparisonPage } from "./tabs/comparison.js";
import { flamePage } from "./tabs/flame.js";
import { limitsPage } from "./tabs/limits.js";
import { loopsPage } from "./tabs/loops.js";
import { memoryPage } from "./tabs/memory.js";
import { occupancyPage } from "./tabs/occupancy.js";
import { overviewPage } from "./tabs/overview.js";
import { phasesPage } from "./tabs/phases.js";
import { waitsPage } from "./tabs/waits.js";
import { timelinePage } from "./timeline/timeline.js";

/** @type {{name: string, title: string, key: string, make: (views: Views) => Shown | Promise<Shown>}[]} */
const pages = [
  { name: "overview", title: "Overview", key: "1", make: overviewPage },
  { name: "code", title: "Code", key: "2", make: codePage },
  { name: "timeline", title: "Timeline", key: "3", make: timelinePage },
  { name: "loops", title: "Loops", key: "4", make: loopsPage },
  { name: "waits", title: "Waits", key: "5", make: waitsPage },
  { name: "barriers", title: "Barriers", key: "6", make: barriersPage },
  { name: "occupancy", title: "Occupancy", key: "7", make: occupancyPage },
  { name: "flame", title: "Flame graph", key: "8", make: flamePage },
  { name: "memory", title: "Memory", key: "9", make: memoryPage },
  { name: "limits", title: "Limits", key: "l", make: limitsPage },
  { name: "phases", title: "Phases", key: "i", make: phasesPage },
];
const comparisonTab = { name: "comparison", title: "Comparison", key: "0", make: comparisonPage };
const tabs = index.comparison === null ? pages : [comparisonTab, ...pages];

const keyHelp = {
  Anywhere: [
    ["1 to 9, l, i, 0", "A page; the limits; phases and an iteration; the comparison"],
    ["[ ]", "The dispatch before, and after"],
    ["/", "Search"],
    ["t", "Light or dark"],
  ],
  Code: [
    ["↑ ↓ or k j", "The instruction or line before, and after"],
    ["n p", "The next hotspot, and the one before"],
    ["w", "From a wait to its access, and back"],
    ["Enter", "Show it in the timeline"],
  ],
  Timeline: [
    ["w s or + -", "Zoom in, and out"],
    ["a d", "Pan"],
    ["f z", "Fit the dispatch, or the selection"],
    ["← → ↑ ↓", "Select the next instruction, wave, scope or closed unit"],
    ["o", "Open or close the selection's unit"],
    ["Enter, Esc", "Show its code; clear the selection"],
  ],
};

const helpDialog = h(
  "dialog",
  { onclick: () => helpDialog.close() },
  Object.entries(keyHelp).map(([title, rows]) => [
    h("h3", "", title),
    rows.map(([keys, effect]) => h("p", "", h("kbd", "", keys), effect)),
  ]),
  h("p", "dim", "The address always names the selection, so it can be sent with the file."),
);
const kernelTitle = h("h1", "");
const caveats = h("span", "caveats");
const tabBar = h("nav", "");
const content = h("main", { tabIndex: -1 });
const finder = searchBox(() => currentTab() === comparisonTab);
const dispatchChooser = dropdown(
  "Dispatch",
  index.dispatches.map((_, i) => [String(i), dispatchLabel(i)]),
  (value) => showDispatch(Number(value)),
);
if (index.comparison !== null)
  dispatchChooser.prepend(h("option", { value: "both", disabled: true }, "Both captures"));

/** @typedef {{key: string, page: Shown, scrollBack?: () => void}} Visited */
/** Pages stay as they were left: sorted, opened and scrolled. @type {Map<string, Visited>} */
const visited = new Map();
/** @type {Visited | null} */
let shown = null;

function currentTab() {
  return tabs.find(({ name }) => name === route().get("page")) ?? tabs[0];
}

/** @param {number} dispatch */
async function showDispatch(dispatch) {
  if (!index.dispatches[dispatch]) return;
  const tab = currentTab() === comparisonTab ? pages[0] : currentTab();
  const selection = new URLSearchParams(hrefBackTo(tab.name).slice(1));
  const counterpart = await counterpartOf(selection, currentDispatch());
  if (counterpart) follow(hrefTo(tab.name, { of: dispatch, ...counterpart }));
  else location.assign(hrefBackTo(tab.name, { of: dispatch }));
}

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  announceTheme();
}

function announceTheme() {
  shown?.page.element.dispatchEvent(new Event("themechange"));
}

/** @param {Views} views */
function caveatsOf({ summary }) {
  return [
    summary.times_are_made_up && "Emulated: times are made up",
    summary.lower_bound && "Data was lost: totals are lower bounds",
    summary.part.description && `${summary.part.description} The timeline is whole.`,
  ].filter(Boolean);
}

/** Returns the caveats of both captures, and names the side of any that only one has. */
async function caveatsOfBoth() {
  const both = (await Promise.all([viewsOf(0), viewsOf(1)])).map(caveatsOf);
  const tags = both.flatMap((own, side) =>
    own.map((text) => (both[1 - side].includes(text) ? text : `${sideNames[side]}: ${text}`)),
  );
  return [...new Set(tags)];
}

/** @param {Views} views @param {number} dispatch @param {Child[]} tags */
function showFrame({ summary, title }, dispatch, tags) {
  const kernel = index.dispatches[dispatch].kernel ?? title;
  document.title = `${shortName(kernel)} · SQTT`;
  kernelTitle.textContent = shortName(kernel);
  kernelTitle.title = kernel;
  // On the comparison neither side is shown, and so either can be chosen.
  dispatchChooser.value = currentTab() === comparisonTab ? "both" : String(dispatch);
  fill(
    caveats,
    h("span", "dim", summary.target),
    tags.map((text) => h("span", "tag", text)),
  );
  fill(
    tabBar,
    tabs.map((tab) =>
      h(
        "a",
        {
          href: tab === currentTab() ? hrefTo(tab.name) : hrefBackTo(tab.name),
          ariaCurrent: tab === currentTab() ? "page" : null,
        },
        tab.title,
      ),
    ),
  );
}

async function showRoute() {
  const keyNow = () =>
    `${currentTab().name} ${currentTab() === comparisonTab ? "" : currentDispatch()}`;
  const [key, tab, dispatch] = [keyNow(), currentTab(), currentDispatch()];
  const [bare, isLink] = [hrefTo(tab.name), wasLinkFollowed()];
  let isAsLeft = false;
  showTip();
  if (shown?.key !== key) {
    content.ariaBusy = "true";
    const views = await viewsOf(dispatch);
    const tags = tab === comparisonTab ? await caveatsOfBoth() : caveatsOf(views);
    const next = visited.get(key) ?? { key, page: await tab.make(views) };
    if (key !== keyNow()) return;
    isAsLeft = visited.has(key) && !isLink && hrefBackTo(tab.name) === (location.hash || bare);
    if (shown) shown.scrollBack = saveScrolling(content);
    shown = next;
    visited.set(key, next);
    showFrame(views, dispatch, tags);
    fill(content, next.page.element).scrollTo(0, 0);
    next.scrollBack?.();
    if (!document.activeElement?.matches("header :is(input, select)")) content.focus();
  }
  lastAddresses.set(bare, location.hash || bare);
  if (!isAsLeft) shown.page.select?.(route());
  content.dataset.page = tab.name;
  content.ariaBusy = "false";
}

/** @type {Record<string, () => void>} */
const frameKeys = {
  "/": () => finder.input.select(),
  "?": () => helpDialog.showModal(),
  "[": () => showDispatch(currentDispatch() - 1),
  "]": () => showDispatch(currentDispatch() + 1),
  t: switchTheme,
};
for (const tab of tabs) frameKeys[tab.key] = () => location.assign(hrefBackTo(tab.name));

addEventListener("keydown", (event) => {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  const arrowOwners = key.startsWith("Arrow") ? "input, select" : "input";
  const owners = key === "Enter" ? "input, select, a, button" : arrowOwners;
  if (ctrlKey || metaKey || altKey || helpDialog.open) return;
  if (target instanceof Element && target.matches(owners)) return;
  const name = key.length === 1 ? key.toLowerCase() : key;
  const action = shown?.page.keys?.[name] ?? frameKeys[name];
  if (!action) return;
  event.preventDefault();
  action();
});

addEventListener("click", (event) => {
  const { target, ctrlKey, metaKey, shiftKey, altKey } = event;
  const link = target instanceof Element && target.closest("main a, .results a");
  if (!(link instanceof HTMLAnchorElement) || ctrlKey || metaKey || shiftKey || altKey) return;
  event.preventDefault();
  follow(link.hash);
});

// A control that the pointer used gives the keys back to the page.
let isPointing = false;
for (const kind of ["pointerdown", "keydown"])
  addEventListener(kind, () => {
    isPointing = kind === "pointerdown";
  });
for (const [kind, control] of [
  ["click", "button"],
  ["change", "select"],
])
  addEventListener(kind, ({ target }) => {
    if (isPointing && target instanceof Element && target.matches(control) && !helpDialog.open)
      content.focus({ preventScroll: true });
  });

/** @param {unknown} error */
function showFailure(error) {
  shown = null;
  fill(
    content,
    h("p", "finding warning", `This page cannot be shown. The file may be damaged. ${error}`),
  );
  content.ariaBusy = "false";
  reportError(error);
}

addEventListener("hashchange", () => showRoute().catch(showFailure));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", announceTheme);

document.getElementById("waiting")?.remove();
document.body.prepend(
  h(
    "header",
    "",
    h(
      "div",
      "",
      kernelTitle,
      caveats,
      index.dispatches.length > 1 && dispatchChooser,
      finder.element,
      h(
        "button",
        { onclick: switchTheme, title: "Light or dark (t)", ariaLabel: "Light or dark" },
        "◐",
      ),
      h("button", { onclick: frameKeys["?"], title: "Keys (?)", ariaLabel: "Keys" }, "?"),
    ),
    tabBar,
  ),
  content,
  helpDialog,
);
await showRoute().catch(showFailure);
