// A source file with its marks, and the panel that shows the chosen def, use, output, advice or join point.

/** Rows are made and laid out a block at a time, so that a file of any length opens at once. */
const LINES_IN_BLOCK = 50;

/**
 * @typedef {object} OpenFile
 * @property {number} file
 * @property {HTMLElement} root
 * @property {HTMLElement} panel
 * @property {(line: number) => HTMLElement | undefined} rowAt
 * @property {Pair[]} pairs Those with an end in this file.
 * @property {Output[]} outputs Those in this file.
 * @property {HTMLElement[]} flagged The rows that the present choice marks.
 */

/** @type {OpenFile | undefined} */
let openFile;

/**
 * @param {Pair[]} pairs All share `end`.
 * @param {End} end
 */
function chip(pairs, end) {
  const score = scoreOf(pairs);
  const tone = score.denominator === 0 ? "neutral" : missedIn(score) === 0 ? "good" : score.numerator === 0 ? "bad" : "partial";
  const { name } = pairs[0].variable;
  return element(
    "a",
    { class: `chip ${end} ${tone}`, href: addressOf(endRoute(pairs[0], end)), title: `${end} of ${name}: ${coverageText(pairs, end)}` },
    element("b", {}, end),
    ` ${name.split(".").pop()} `,
    score.denominator > 0 && fractionText(score),
  );
}

/**
 * @param {Place} place
 * @param {Token[]} tokens
 * @param {LineMark | undefined} mark
 * @param {HTMLElement[]} chips
 * @param {HTMLElement[]} signs Of advice.
 */
function sourceRow(place, tokens, mark, chips, signs) {
  const [, ran, taken, missed] = mark ?? [0, 0, 0, 0];
  const [tone, symbol, meaning] = !mark ? ["", "", ""] : !ran ? ["bad", "✗", "Did not run"] : missed ? ["partial", "◐", "Ran, but a branch was missed"] : ["good", "✓", "Ran"];
  const branches = taken + missed > 0;
  return element(
    "div",
    { class: `row ${tone}`, "data-line": String(place[1]) },
    element("a", { class: "number", href: addressOf(placeRoute(place)), tabindex: "-1" }, String(place[1])),
    element("span", mark ? { class: "mark", role: "img", title: meaning } : { class: "mark" }, symbol),
    element("span", { class: "branches", title: branches ? `${taken} of ${taken + missed} branches taken` : "" }, branches && `${taken}/${taken + missed}`),
    overview.advice && element("span", { class: "signs" }, signs),
    element("code", {}, coloured(tokens)),
    chips.length > 0 && element("span", { class: "chips" }, chips),
  );
}

/**
 * Makes a block's rows when they are first needed, and the rest afterwards, for the browser's own search.
 * @param {number[]} lines
 * @param {(line: number) => HTMLElement} makeRow
 */
function gradualRows(lines, makeRow) {
  const blocks = Array.from({ length: Math.ceil(lines.length / LINES_IN_BLOCK) }, () => element("div", { class: "block" }));
  const code = element("div", { class: "card code" }, blocks);
  const fill = (/** @type {number} */ index) => {
    if (blocks[index]?.firstChild !== null) return;
    blocks[index].append(...lines.slice(index * LINES_IN_BLOCK, (index + 1) * LINES_IN_BLOCK).map(makeRow));
  };
  const fillFrom = (/** @type {number} */ index) => {
    fill(index);
    if (index + 1 < blocks.length) setTimeout(() => code.isConnected && fillFrom(index + 1));
  };
  const sight = new IntersectionObserver((entries) => {
    for (const { isIntersecting, target } of entries) if (isIntersecting) fill(blocks.findIndex((block) => block === target));
  });
  blocks.forEach((block) => sight.observe(block));
  fillFrom(0);

  const positions = new Map(lines.map((line, position) => [line, position]));
  const rowAt = (/** @type {number} */ line) => {
    const position = positions.get(line);
    if (position === undefined) return undefined;
    const index = Math.floor(position / LINES_IN_BLOCK);
    // Its neighbours may come into sight with it, and must not move it afterwards.
    [index - 1, index, index + 1].forEach(fill);
    return /** @type {HTMLElement} */ (blocks[index].children[position % LINES_IN_BLOCK]);
  };
  return { code, rowAt };
}

/**
 * @param {number} file
 * @returns {OpenFile}
 */
function renderFile(file) {
  const [text, markList] = readSource(file);
  const marks = new Map(markList.map((mark) => [mark[0], mark]));
  const pairs = allPairs.filter((pair) => pair.def[0] === file || pair.use[0] === file);
  /** @type {Map<number, HTMLElement[]>} */
  const chips = new Map();
  const addChip = (/** @type {number} */ line, /** @type {HTMLElement} */ node) => chips.set(line, [...(chips.get(line) ?? []), node]);
  for (const end of /** @type {End[]} */ (["def", "use"])) {
    for (const group of groupByEnd(pairs.filter((pair) => pair[end][0] === file), end)) {
      addChip(group[0][end][1], chip(group, end));
    }
  }
  const outputs = allOutputs.filter((output) => output.at[0] === file);
  for (const output of outputs) addChip(output.at[1], outputChip(output));

  const signs = adviceMarks(file);

  // Marked lines are shown even where the source is missing or has become shorter.
  const tokens = text === null ? [] : tokenize(text);
  const lines = [...new Set([...tokens.map((_, index) => index + 1), ...marks.keys(), ...chips.keys(), ...signs.keys()])].sort((a, b) => a - b);
  const { code, rowAt } = gradualRows(lines, (line) => sourceRow([file, line], tokens[line - 1] ?? [], marks.get(line), chips.get(line) ?? [], signs.get(line) ?? []));

  const { name, summary, id } = overview.files[file];
  const gaps = overview.unmeasured.filter((item) => item.at.file === name).length;
  const panel = element("aside", { id: "panel", class: "card", tabindex: "-1", "aria-label": "The chosen label" });
  const root = element(
    "div",
    { class: "source" },
    element("h1", {}, qualified(name, "/")),
    element(
      "p",
      { class: "lead" },
      outputs.length > 0 && element("span", {}, "Outputs checked ", meter(outputScore(outputs))),
      summary && [element("span", {}, "Lines ", meter(summary.all)), element("span", {}, "Branches ", meter(summary.branches)), idText(id)],
    ),
    text === null && element("p", { class: "notice" }, "⚠ This source file was not found under the project's source roots, so only its marks are shown."),
    gaps > 0 && element("p", { class: "notice" }, "⚠ ", linkTo({ view: "unmeasured" }, `${counted(gaps, "item")} in this file could not be measured.`)),
    element("div", { class: "columns" }, code, panel),
  );
  return { file, root, panel, rowAt, pairs, outputs, flagged: [] };
}

function legend() {
  const entry = (/** @type {Child | Child[]} */ sign, /** @type {string} */ text) => [element("dt", {}, sign), element("dd", {}, text)];
  const key = (/** @type {string} */ name) => element("kbd", {}, name);
  return [
    element("h2", {}, "Choose a label"),
    element(
      "dl",
      { class: "legend" },
      entry(element("span", { class: "chip def partial" }, element("b", {}, "def"), " x 1/3"), "writes x; tests carried the value to 1 of its 3 uses"),
      entry(element("span", { class: "chip use good" }, element("b", {}, "use"), " x 2/2"), "reads x; tests brought it values from both its defs"),
      overview.state && outputLegend().flatMap(([sign, text]) => entry(sign, text)),
      overview.advice && adviceLegend().flatMap(([sign, text]) => entry(sign, text)),
      entry(badge("good", "✓"), "the line ran"),
      entry(badge("partial", "◐ 1/2"), "it ran, taking 1 of its 2 branches"),
      entry(badge("bad", "✗"), "it did not run"),
      entry([key("n"), " ", key("p")], "next and previous miss"),
      entry(key("Esc"), "clear the choice"),
    ),
  ];
}

/**
 * Shows a file, or moves the choice within the one that is open.
 * @param {HTMLElement} view
 * @param {URLSearchParams} route
 */
function showSource(view, route) {
  const name = route.get("file") ?? "";
  const file = overview.files.findIndex((candidate) => candidate.name === name);
  if (file < 0) return view.replaceChildren(...notFound(name));
  const isNew = openFile?.file !== file || !openFile.root.isConnected;
  const open = (openFile = openFile && !isNew ? openFile : renderFile(file));
  if (isNew) {
    view.replaceChildren(open.root);
    window.scrollTo(0, 0);
  }

  const line = Number(route.get("line") ?? Number.NaN);
  const end = route.has("def") ? "def" : "use";
  const pairs = open.pairs.filter((pair) => pair.variable.name === route.get(end) && pair[end][0] === file && pair[end][1] === line);
  const output = open.outputs.find((candidate) => candidate.id === route.get("output"));
  const chosen = output ? outputChoice(output) : pairs.length > 0 ? choice(pairs, end) : adviceChoice(route);
  flagRows(open, line, pairs, end);
  const hadFocus = open.panel.contains(document.activeElement);
  open.panel.classList.toggle("idle", !chosen);
  open.panel.replaceChildren(...(chosen ?? legend()));
  open.panel.scrollTop = 0;
  if (hadFocus || chosen) open.panel.focus({ preventScroll: true });

  const row = open.rowAt(line);
  const top = row?.getBoundingClientRect().top ?? 0;
  if (top < 70 || top > window.innerHeight - 40) row?.scrollIntoView({ block: "center" });
}

/** @param {Place} place */
function closeLink(place) {
  return element("a", { class: "close", href: addressOf(placeRoute(place)), "aria-label": "Clear the choice" }, "×");
}

/**
 * @param {Pair[]} pairs
 * @param {End} end
 */
function choice(pairs, end) {
  const [first] = pairs;
  return [
    closeLink(first[end]),
    element("h2", {}, end === "def" ? "Def of " : "Use of ", variableLink(first.variable)),
    codeAt(first[end]),
    element("p", { class: "dim" }, `${placeText(first[end])} · ${coverageText(pairs, end)}`),
    ...farEnds(pairs, end),
  ];
}

/**
 * Marks the chosen line, and the far ends of its pairs that are in this file.
 * @param {OpenFile} open
 * @param {number} line
 * @param {Pair[]} pairs
 * @param {End} end
 */
function flagRows(open, line, pairs, end) {
  for (const row of open.flagged.splice(0)) {
    row.classList.remove("chosen", "related");
    row.querySelectorAll(".badge").forEach((flag) => flag.remove());
  }
  const flag = (/** @type {number} */ number, /** @type {string} */ style) => {
    const row = open.rowAt(number);
    row?.classList.add(style);
    if (row) open.flagged.push(row);
    return row;
  };
  flag(line, "chosen");
  for (const pair of pairs) {
    const [file, farLine] = pair[otherEnd(end)];
    if (file === open.file) flag(farLine, "related")?.querySelector(".chips")?.prepend(statusBadge(pair));
  }
}

/**
 * Chooses the next or the previous def with a miss, or unchecked output, in the open file, wrapping round.
 * @param {URLSearchParams} route
 * @param {1 | -1} step
 */
function stepToMiss(route, step) {
  const file = openFile?.file;
  const missed = (openFile?.pairs ?? []).filter((pair) => pair.def[0] === file && toneOf(pair) === "bad");
  /** @type {Record<string, string>[]} */
  const stops = [
    ...groupByEnd(missed, "def").map(([pair]) => endRoute(pair, "def")),
    ...(openFile?.outputs ?? []).filter(needsAssertion).map(outputRoute),
  ];
  stops.sort((a, b) => Number(a.line) - Number(b.line));
  if (step < 0) stops.reverse();
  const line = Number(route.get("line"));
  const present = stops.findIndex((stop) => Object.entries(stop).every(([key, value]) => route.get(key) === value));
  const next = (present >= 0 ? stops[present + 1] : stops.find((stop) => (Number(stop.line) - line) * step >= 0)) ?? stops[0];
  if (next) location.hash = addressOf(next);
}
