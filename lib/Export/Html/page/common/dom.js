// Makes elements. Strings always become text, never markup.
import { clamp } from "./algorithms.js";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} properties A string is the element's class.
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties, ...children) {
  const element = document.createElement(tag);
  if (typeof properties !== "string") Object.assign(element, properties);
  else if (properties) element.className = properties;
  return fill(element, children);
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {...Child} children They replace what it held.
 */
export function fill(element, ...children) {
  /** @param {Child} child */
  const add = (child) => {
    if (Array.isArray(child)) child.forEach(add);
    else if (child instanceof Node) element.append(child);
    else if (child || child === 0) element.append(String(child));
  };
  element.replaceChildren();
  add(children);
  return element;
}

/**
 * @template {HTMLElement} T
 * @param {T} element
 * @param {Partial<CSSStyleDeclaration>} style
 */
export function styled(element, style) {
  Object.assign(element.style, style);
  return element;
}

/** @param {string} title @param {string} caption @param {...Child} children */
export function section(title, caption, ...children) {
  return h("section", "", h("h2", "", title), caption && h("p", "caption", caption), children);
}

/** @param {...Child} children @returns {Shown} */
export function sheet(...children) {
  return { element: h("div", "sheet", children) };
}

/** Makes a note that says why there is nothing to show. @param {...Child} children */
export function emptyNote(...children) {
  return h("p", "nothing", children);
}

/** Says that what the address names is not on this page. @param {string} text */
export function notFoundNote(text) {
  return h("p", "finding warning unfound", text);
}

/** @param {[string, Child][]} pairs A figure without a value is left out. */
export function figures(pairs) {
  return h(
    "dl",
    "figures",
    pairs.map(
      ([name, value]) => Boolean(value) && h("div", "", h("dt", "", name), h("dd", "", value)),
    ),
  );
}

/** Puts text on a bar that fills `share` of its width. @param {number} share @param {Child} text */
export function bar(share, text, colour = "") {
  const width = `${100 * clamp(share || 0, 0, 1)}%`;
  return h("span", "bar", styled(h("i", ""), { width, background: colour }), h("span", "", text));
}

/**
 * @param {string} label
 * @param {[string, string][]} options Each option's value and text.
 * @param {(value: string) => void} onSelect
 */
export function dropdown(label, options, onSelect) {
  const element = h(
    "select",
    { ariaLabel: label },
    options.map(([value, text]) => h("option", { value }, text)),
  );
  element.onchange = () => onSelect(element.value);
  return element;
}

const tip = h("div", { id: "tip", hidden: true });
document.body.append(tip);

/**
 * Shows a tooltip at the pointer, or hides it if there are no `children`.
 * @param {MouseEvent} [event]
 * @param {Child} [children]
 */
export function showTip(event, children) {
  tip.hidden = !children;
  if (!event || !children) return;
  fill(tip, children);
  const below = event.clientY + 18 + tip.offsetHeight < innerHeight;
  styled(tip, {
    left: `${clamp(event.clientX + 12, 0, innerWidth - tip.offsetWidth - 8)}px`,
    top: `${below ? event.clientY + 18 : event.clientY - 12 - tip.offsetHeight}px`,
  });
}

/** @template {HTMLElement} T @param {T} element @param {() => Child} describe */
export function withTip(element, describe) {
  element.onmousemove = (event) => showTip(event, describe());
  element.onmouseleave = () => showTip();
  return element;
}
