// Small parts of the page. Text reaches the page only as text nodes and attribute values, never as markup.

/** @typedef {Node | string | null | undefined | false} Child */

const ROWS_AT_FIRST = 50;
const ROWS_AT_ONCE = 200;

/** Control characters but the tab and the line feed, Unicode's separators, and its bidirectional controls. */
const UNSEEN = /[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

/**
 * Spells out, as the console does, the characters that could hide or reorder text.
 * @param {string} text
 */
function visible(text) {
  return text.replace(UNSEEN, (character) => `\\u{${character.charCodeAt(0).toString(16)}}`);
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {...(Child | Child[])} children
 */
function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, visible(value));
  for (const child of children.flat()) if (child) node.append(typeof child === "string" ? visible(child) : child);
  return node;
}

/**
 * The address of a view. Every view has one, so that it can be linked to.
 * @param {Record<string, string>} route
 */
function addressOf(route) {
  return `#${new URLSearchParams(route).toString().replaceAll("%2F", "/")}`;
}

/**
 * @param {Record<string, string>} route
 * @param {...Child} children
 */
function linkTo(route, ...children) {
  return element("a", { href: addressOf(route) }, children);
}

/** @param {Place} place */
function placeRoute([file, line]) {
  return { view: "source", file: allFiles[file].name, line: String(line) };
}

/**
 * The source view with one end of this pair chosen.
 * @param {Pair} pair
 * @param {End} end
 */
function endRoute(pair, end) {
  return { ...placeRoute(pair[end]), [end]: pair.variable.name };
}

/** @param {Place} place */
function placeText([file, line]) {
  return `${allFiles[file].name.split("/").pop()}:${line}`;
}

/**
 * A dotted name or a path, with all but its last parts dimmed.
 * @param {string} name
 * @param {string} separator
 */
function qualified(name, separator, kept = 1) {
  const tail = name.split(separator).slice(-kept).join(separator);
  return element("span", { class: "name" }, element("span", { class: "dim" }, name.slice(0, name.length - tail.length)), tail);
}

/** A sentence in which backticks mark code. @param {string} text */
function withCode(text) {
  return text.split("`").map((part, nth) => (nth % 2 === 0 ? part : element("code", {}, part)));
}

/** @param {number} number */
function numberText(number) {
  return number.toLocaleString("en");
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${numberText(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Rounded down, as on the console, so that 100% means all.
 * @param {Score} score
 */
function percentText({ numerator, denominator }) {
  if (denominator === 0) return "n/a";
  const tenths = Math.floor((numerator * 1000) / denominator);
  return tenths === 0 && numerator > 0 ? "<0.1%" : `${(tenths / 10).toFixed(1)}%`;
}

/** @param {Score} score */
function fractionText(score) {
  return `${numberText(score.numerator)}/${numberText(score.denominator)}`;
}

/** @param {Score} score */
function bar(score) {
  const filled = element("span", {});
  filled.style.width = `${(score.numerator * 100) / (score.denominator || 1)}%`;
  return element("span", { class: score.denominator ? "bar" : "bar empty", "aria-hidden": "true" }, filled);
}

/** @param {Score | undefined} score */
function meter(score) {
  if (!score?.denominator) return element("span", { class: "dim", title: "Nothing to cover" }, "n/a");
  const fraction = element("span", { class: "dim" }, fractionText(score));
  return element("span", { class: "meter" }, bar(score), element("span", {}, percentText(score)), fraction);
}

/**
 * @param {string} tone
 * @param {string} text
 */
function badge(tone, text) {
  return element("span", { class: `badge ${tone}` }, text);
}

/** @param {string | null} id */
function idText(id) {
  return element("code", { class: "id", title: "The id, for [[ignore]] in pickglass.toml" }, id);
}

/**
 * Fills `parent` a batch at a time, and returns the button that asks for the next batch.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} render
 */
function fillInBatches(parent, items, render, firstBatch = ROWS_AT_FIRST, laterBatch = ROWS_AT_ONCE) {
  const more = element("button", { type: "button", class: "more" });
  let shown = 0;
  const show = (/** @type {number} */ count) => {
    const batch = items.slice(shown, shown + count).map(render);
    parent.append(...batch);
    shown += count;
    more.hidden = shown >= items.length;
    more.textContent = more.hidden ? "" : `Show more (${numberText(items.length - shown)} left)`;
    return batch;
  };
  // The keyboard goes on from the first new item, since the button has moved past them all or gone.
  more.addEventListener("click", () => show(laterBatch)[0].querySelector("a")?.focus({ preventScroll: true }));
  show(firstBatch);
  return more;
}

/**
 * @template T
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: T) => Child | Child[]} cell
 * @property {(row: T) => number | string} [order] Makes the column sortable.
 * @property {boolean} [numeric]
 */

/**
 * @template T
 * @param {Column<T>[]} columns
 * @param {T[]} rows
 * @param {number} [sortedBy] The column to sort by at first.
 */
function dataTable(columns, rows, sortedBy) {
  if (rows.length === 0) return element("p", { class: "card nothing" }, "None.");
  const body = element("tbody", {});
  const footer = element("div", {});
  const alignment = (/** @type {Column<T>} */ column) => ({ class: column.numeric ? "numeric" : "" });
  const fill = (/** @type {T[]} */ ordered) => {
    body.replaceChildren();
    const render = (/** @type {T} */ row) => element("tr", {}, columns.map((column) => element("td", alignment(column), column.cell(row))));
    footer.replaceChildren(fillInBatches(body, ordered, render));
  };
  const sort = (/** @type {number} */ index) => {
    const order = columns[index].order ?? (() => 0);
    const before = headers[index].getAttribute("aria-sort");
    const descending = before ? before === "ascending" : Boolean(columns[index].numeric);
    for (const header of headers) header.removeAttribute("aria-sort");
    headers[index].setAttribute("aria-sort", descending ? "descending" : "ascending");
    const keyed = rows.map((row) => ({ row, key: order(row) }));
    keyed.sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)) * (descending ? -1 : 1));
    fill(keyed.map(({ row }) => row));
  };
  const headers = columns.map((column, index) => {
    const title = column.order ? element("button", { type: "button" }, column.title) : column.title;
    if (typeof title !== "string") title.addEventListener("click", () => sort(index));
    return element("th", { scope: "col", ...alignment(column) }, title);
  });
  if (sortedBy === undefined) fill(rows);
  else sort(sortedBy);
  return scroller(element("table", {}, element("thead", {}, element("tr", {}, headers)), body), footer);
}

/**
 * A card for what may be wider than the window. The keyboard can scroll it.
 * @param {...Child} children
 */
function scroller(...children) {
  return element("div", { class: "card scrolls", tabindex: "0" }, children);
}
