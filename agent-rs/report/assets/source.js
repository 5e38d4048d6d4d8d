// A source file, and the panel that shows the chosen finding, def, use, output, advice or join point.

/**
 * @typedef {object} OpenFile
 * @property {number} file
 * @property {FileBlock} block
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
 * @param {number} file
 * @param {FileBlock} block
 * @returns {OpenFile}
 */
function renderFile(file, block) {
  const { text, findings, changes } = block;
  const marks = new Map(block.marks.map((mark) => [mark[0], mark]));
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
  const found = groupBy(findings, (finding) => finding.at[1]);

  const signs = adviceMarks(file);

  // Marked lines are shown even where the source is missing or has become shorter.
  const tokens = text === null ? [] : tokenize(text);
  const lines = [...new Set([...tokens.map((_, index) => index + 1), ...marks.keys(), ...chips.keys(), ...signs.keys(), ...found.keys()])].sort((a, b) => a - b);
  const isChanged = (/** @type {number} */ line) => changes.some(([first, last]) => first <= line && line <= last);
  const { code, rowAt } = gradualRows(lines, (line) =>
    sourceRow([file, line], tokens[line - 1] ?? [], marks.get(line), chips.get(line) ?? [], signs.get(line) ?? [], found.get(line) ?? [], isChanged(line)),
  );

  const row = allFiles[file];
  const { name, gaps, id, isMeasured } = row;
  const panel = element("aside", { id: "panel", class: "card", tabindex: "-1", "aria-label": "The chosen label" });
  const root = element(
    "div",
    { class: "source" },
    isMeasured && trail(row, "file"),
    element("h1", {}, qualified(name, "/")),
    element("p", { class: "lead" }, figuresLine(row), id && idText(id)),
    text === null && element("p", { class: "notice" }, "⚠ This source file was not found under the project's source roots, so only its marks are shown."),
    gaps > 0 && element("p", { class: "notice" }, "⚠ ", linkTo({ view: "unmeasured" }, `${counted(gaps, "item")} in this file could not be measured.`)),
    element("div", { class: "columns" }, code, panel),
  );
  return { file, block, root, panel, rowAt, pairs, outputs, flagged: [] };
}

function legend() {
  const entry = (/** @type {Child | Child[]} */ sign, /** @type {string} */ text) => [element("dt", {}, sign), element("dd", {}, text)];
  const key = (/** @type {string} */ name) => element("kbd", {}, name);
  return [
    element("h2", {}, "Choose a label to see more"),
    element(
      "dl",
      { class: "legend" },
      entry(Object.keys(SEVERITIES).flatMap((severity) => [severitySign({ severity }), " "]), "a finding: an error, a warning or a note"),
      entry(element("span", { class: "chip def partial" }, element("b", {}, "def"), " x 1/3"), "writes x; tests carried the value to 1 of its 3 uses"),
      entry(element("span", { class: "chip use good" }, element("b", {}, "use"), " x 2/2"), "reads x; tests brought it values from both its defs"),
      overview.summary.state && outputLegend().flatMap(([sign, text]) => entry(sign, text)),
      overview.summary.advice && adviceLegend().flatMap(([sign, text]) => entry(sign, text)),
      entry(badge("good", "✓"), "the line ran"),
      entry(badge("partial", "◐ 1/2"), "it ran, taking 1 of its 2 branches"),
      entry(badge("bad", "✗"), "it did not run"),
      overview.since && entry(badge("info", "+"), "it has changed"),
      entry([key("n"), " ", key("p")], "next and previous finding"),
      entry(key("Esc"), "clear the choice"),
    ),
  ];
}

/**
 * Reads the blocks that an address needs, and returns what then shows it.
 * @param {URLSearchParams} route
 * @returns {Promise<(view: HTMLElement) => void>}
 */
async function prepareSource(route) {
  const name = route.get("file") ?? "";
  const file = allFiles.findIndex((candidate) => candidate.name === name);
  if (file < 0) return (view) => view.replaceChildren(element("div", { class: "page" }, notFound(name)));
  const namesTests = ["def", "use", "output", "advice", "joinPoint"].some((key) => route.has(key));
  const [block] = await Promise.all([readFile(file), namesTests && need("tests", "sets")]);
  return (view) => showSource(view, route, file, block);
}

/**
 * Shows a file, or moves the choice within the one that is open.
 * @param {HTMLElement} view
 * @param {URLSearchParams} route
 * @param {number} file
 * @param {FileBlock} block
 */
function showSource(view, route, file, block) {
  const isNew = openFile?.file !== file || !openFile.root.isConnected;
  const open = (openFile = openFile && !isNew ? openFile : renderFile(file, block));
  if (isNew) {
    view.replaceChildren(open.root);
    window.scrollTo(0, 0);
  }

  const finding = block.findings.find((candidate) => candidate.id === route.get("finding"));
  const line = Number(route.get("line") ?? finding?.at[1] ?? Number.NaN);
  const end = route.has("def") ? "def" : "use";
  const pairs = open.pairs.filter((pair) => pair.variable.name === route.get(end) && pair[end][0] === file && pair[end][1] === line);
  const output = open.outputs.find((candidate) => candidate.id === route.get("output"));
  const chosen = finding ? findingChoice(finding) : output ? outputChoice(output, block) : pairs.length > 0 ? choice(pairs, end) : adviceChoice(route);
  flagRows(open, line, pairs, end, finding);
  const hadFocus = open.panel.contains(document.activeElement);
  open.panel.classList.toggle("idle", !chosen);
  open.panel.replaceChildren(element("div", {}, chosen ?? [...fileFindings(allFiles[file], block.findings), ...legend()]));
  open.panel.scrollTop = 0;
  if (hadFocus || chosen) open.panel.focus({ preventScroll: true });

  const row = open.rowAt(line);
  const top = row?.getBoundingClientRect().top ?? 0;
  // In a narrow window the panel covers the lower part.
  if (top < 70 || top > window.innerHeight * 0.55) row?.scrollIntoView({ block: "center" });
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
 * Marks the chosen line, and the far ends of its pairs or a finding's other places, where they are in this file.
 * @param {OpenFile} open
 * @param {number} line
 * @param {Pair[]} pairs
 * @param {End} end
 * @param {FindingDetails | undefined} finding
 */
function flagRows(open, line, pairs, end, finding) {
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
  for (const [file, other] of finding ? [finding.at, ...finding.related.map(([at]) => at)] : []) if (file === open.file && other !== line) flag(other, "related");
  for (const pair of pairs) {
    const [file, farLine] = pair[otherEnd(end)];
    if (file === open.file) flag(farLine, "related")?.querySelector(".chips")?.prepend(statusBadge(pair));
  }
}

/**
 * Chooses the next or the previous finding in a file, wrapping round.
 * @param {OpenFile} open
 * @param {URLSearchParams} route
 * @param {1 | -1} step
 */
function stepInFile(open, route, step) {
  const stops = byLine(open.block.findings);
  if (step < 0) stops.reverse();
  const line = Number(route.get("line"));
  const present = stops.findIndex((stop) => stop.id === route.get("finding"));
  const next = (present >= 0 ? stops[present + 1] : stops.find((stop) => (stop.at[1] - line) * step >= 0)) ?? stops[0];
  if (next) location.hash = addressOf(findingRoute(next));
}
