// A list of any length, of which only the rows in sight are elements.
import { fill, h, styled } from "./dom.js";

const rowHeight = 20;

export class VirtualList {
  #rows = h("div", "rows");
  #space = h("div", "space", this.#rows);
  #count = 0;
  #render;

  /**
   * @param {string} label
   * @param {(i: number) => HTMLElement} render
   * @param {(i: number) => void} [onSelect]
   */
  constructor(label, render, onSelect) {
    this.#render = render;
    this.element = h("div", { className: "list", tabIndex: 0, ariaLabel: label }, this.#space);
    this.element.onscroll = () => this.draw();
    new ResizeObserver(() => this.draw()).observe(this.element);
    this.element.onclick = (event) => {
      const i = Math.floor((event.clientY - this.#space.getBoundingClientRect().top) / rowHeight);
      const isLink = event.target instanceof HTMLAnchorElement;
      if (i < this.#count && !isLink && getSelection()?.isCollapsed !== false) onSelect?.(i);
    };
  }

  /** @param {number} count */
  resize(count) {
    this.#count = count;
    styled(this.#space, { height: `${count * rowHeight}px` });
    this.draw();
  }

  /** Scrolls only if the row is out of sight. @param {number} i */
  reveal(i) {
    const { scrollTop, clientHeight } = this.element;
    const above = scrollTop - i * rowHeight;
    const below = (i + 1) * rowHeight - scrollTop - clientHeight;
    if (Math.max(above, below) > 2 * rowHeight) {
      this.element.scrollTop = i * rowHeight - clientHeight / 2;
    } else if (above > 0 || below > 0) {
      this.element.scrollTop += above > 0 ? -above : below;
    }
    this.draw();
  }

  draw() {
    const margin = 8;
    const first = Math.max(0, Math.floor(this.element.scrollTop / rowHeight) - margin);
    const length = Math.min(
      this.#count - first,
      Math.ceil(this.element.clientHeight / rowHeight) + 2 * margin,
    );
    styled(this.#rows, { top: `${first * rowHeight}px` });
    fill(
      this.#rows,
      Array.from({ length }, (_, i) => this.#render(first + i)),
    );
  }
}
