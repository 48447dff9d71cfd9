// Makes elements. Strings always become text, never markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} properties Or the class.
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

/** Says why there is nothing to show. @param {...Child} children */
export function nothing(...children) {
  return h("p", "nothing", children);
}

/** @param {[string, Child][]} pairs A figure without a value is left out. */
export function figures(pairs) {
  return h(
    "dl",
    "figures",
    pairs.map(([name, value]) => value && h("div", "", h("dt", "", name), h("dd", "", value))),
  );
}

/** Text on a bar that fills `share` of its width. @param {number} share @param {Child} text */
export function bar(share, text, colour = "") {
  const width = `${100 * Math.min(Math.max(share || 0, 0), 1)}%`;
  return h("span", "bar", styled(h("i", ""), { width, background: colour }), h("span", "", text));
}

/**
 * @param {string} label
 * @param {[string, string][]} options A value, and its text.
 * @param {(value: string) => void} choose
 */
export function chooser(label, options, choose) {
  const element = h(
    "select",
    { ariaLabel: label },
    options.map(([value, text]) => h("option", { value }, text)),
  );
  element.onchange = () => choose(element.value);
  return element;
}

const tip = h("div", { id: "tip", hidden: true });
document.body.append(tip);

/** Without `children` the tip goes. @param {MouseEvent} [at] @param {Child} [children] */
export function showTip(at, children) {
  tip.hidden = !children;
  if (!at || !children) return;
  fill(tip, children);
  const below = at.clientY + 18 + tip.offsetHeight < innerHeight;
  styled(tip, {
    left: `${Math.max(0, Math.min(at.clientX + 12, innerWidth - tip.offsetWidth - 8))}px`,
    top: `${below ? at.clientY + 18 : at.clientY - 12 - tip.offsetHeight}px`,
  });
}

/** @template {HTMLElement} T @param {T} element @param {() => Child} describe */
export function withTip(element, describe) {
  element.onmousemove = (event) => showTip(event, describe());
  element.onmouseleave = () => showTip();
  return element;
}
