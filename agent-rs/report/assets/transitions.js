// Draws a transition system, from left to right.

/**
 * @typedef {Record<string, boolean>} Conditions
 * @typedef {{from: number, to: number, advice: number | null, conditions: Conditions, paths: [boolean, boolean]}} Transition
 */

const [ROW, COLUMN, CHARACTER, LONGEST_LABEL] = [26, 110, 7.6, 44];

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Element | string)} children
 */
function shape(tag, attributes, ...children) {
  // The page holds no address, so the namespace is that of an element which it already has.
  const node = document.createElementNS(document.querySelector("svg")?.namespaceURI ?? null, tag);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, String(value));
  node.append(...children.map((child) => (typeof child === "string" ? visible(child) : child)));
  return node;
}

/** @param {Conditions} conditions */
function conditionsText(conditions) {
  const each = Object.entries(conditions).map(([name, holds]) => (holds ? name : name.includes(" ") ? `not (${name})` : `not ${name}`));
  return each.join(", ") || "always";
}

/**
 * Each state's column is its longest way from the start, and the final states share the last. A state's
 * row is the middle of those that it leads to, or the next free one below. Each case has a band of rows.
 * @param {(string | null)[]} states
 * @param {Transition[]} transitions
 */
function layOut(states, transitions) {
  const onwards = groupBy(transitions, (it) => it.from);
  /** @type {number[]} */
  const finished = [];
  const visit = (/** @type {number} */ state) => {
    if (finished.includes(state)) return;
    for (const { to } of onwards.get(state) ?? []) visit(to);
    finished.push(state);
  };
  visit(0);
  const columns = states.map(() => 0);
  for (const state of [...finished].reverse()) for (const { to } of onwards.get(state) ?? []) columns[to] = Math.max(columns[to], columns[state] + 1);
  const last = Math.max(...columns);
  const [rows, free] = [states.map(() => 0), Array(last + 1).fill(0)];
  for (const state of finished) {
    if (states[state] !== null) columns[state] = last;
    const next = (onwards.get(state) ?? []).map((it) => rows[it.to]);
    rows[state] = Math.max(free[columns[state]], next.reduce((sum, it) => sum + it, 0) / (next.length || 1));
    free[columns[state]] = rows[state] + 1.25;
    if (transitions.some((it) => it.to === state && it.advice === null)) free.fill(Math.max(...free) + 0.5);
  }
  return { columns, rows, last };
}

/**
 * @param {(string | null)[]} states
 * @param {Transition[]} transitions
 * @param {string[]} names Of the advice.
 */
function transitionSystem(states, transitions, names) {
  const { columns, rows, last } = layOut(states, transitions);
  const cases = transitions.filter((it) => it.advice === null).map((it) => conditionsText(it.conditions).length);
  const extra = Math.max(0, CHARACTER * Math.min(LONGEST_LABEL, Math.max(0, ...cases)) - 30);
  const x = (/** @type {number} */ state) => 12 + columns[state] * COLUMN + (state > 0 ? extra : 0);
  const y = (/** @type {number} */ state) => 24 + rows[state] * ROW;
  const marks = (/** @type {Transition} */ { paths }) => ["", "first", "second", "both"][Number(paths[0]) + 2 * Number(paths[1])];
  const parallel = [...groupBy(transitions, (it) => `${it.from} ${it.to} ${marks(it)}`).values()];
  const edges = parallel.sort((a, b) => Number(Boolean(marks(a[0]))) - Number(Boolean(marks(b[0])))).map((all) => {
    const [{ from, to, advice, conditions }] = all;
    const bend = advice === null ? x(from) + 60 : x(from) + COLUMN;
    const middle = (x(from) + bend) / 2;
    const title = advice === null ? conditionsText(conditions) : all.map((it) => names[it.advice ?? 0]).join(", ");
    const label =
      advice === null
        ? shape("text", { x: bend + 4, y: y(to) - 5 }, title.length > LONGEST_LABEL ? `${title.slice(0, LONGEST_LABEL)}…` : title)
        : shape("text", { x: bend - 34, y: y(to) + (y(from) - y(to)) * 0.2 + 4, "text-anchor": "middle" }, all.map((it) => (it.advice ?? 0) + 1).join(","));
    const path = shape("path", { d: `M${x(from)} ${y(from)}C${middle} ${y(from)} ${middle} ${y(to)} ${bend} ${y(to)}H${x(to)}` });
    return shape("g", { class: `transition ${marks(all[0])}` }, shape("title", {}, title), path, label);
  });
  const nodes = states.map((result, state) =>
    result === null
      ? shape("circle", { cx: x(state), cy: y(state), r: 4 })
      : shape("g", { class: "final" }, shape("rect", { x: x(state) - 5, y: y(state) - 5, width: 10, height: 10 }), shape("text", { x: x(state) + 12, y: y(state) + 4 }, result)),
  );
  const width = 40 + extra + last * COLUMN + CHARACTER * Math.max(...states.map((it) => it?.length ?? 0));
  const size = { width, height: 44 + Math.max(...rows) * ROW };
  return shape("svg", { class: "transitions", role: "img", "aria-label": "The states of all orders", ...size }, ...edges, ...nodes);
}
