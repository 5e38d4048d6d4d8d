// The tables and the search results.

/** @param {Score | undefined} score */
function missedIn(score) {
  return score ? score.denominator - score.numerator : 0;
}

/**
 * @template T
 * @param {string} title
 * @param {(row: T) => Score | undefined} score
 * @returns {Column<T>}
 */
function scoreColumn(title, score) {
  const order = (/** @type {T} */ row) => {
    const found = score(row);
    return found?.denominator ? found.numerator / found.denominator : 2;
  };
  return { title, cell: (row) => meter(score(row)), order };
}

/** The kinds of pair, unless there are no aspects and so every pair is of the first. */
function kindsToShow() {
  const scores = overview.summary.dataflow;
  return scores && scores.class.denominator < scores.all.denominator ? Object.keys(KIND_MEANINGS) : [];
}

/**
 * @template {ClassRow} T
 * @param {string} title
 * @param {T[]} rows
 * @param {(row: T) => HTMLElement} link
 */
function figuresTable(title, rows, link) {
  /** @type {Column<T>[]} */
  const columns = [
    { title, cell: (row) => [link(row), Boolean(row.ignored) && badge("neutral", "ignored")], order: (row) => row.name },
    { title: "Missed", cell: (row) => numberText(missedIn(row.summary.all)), order: (row) => missedIn(row.summary.all), numeric: true },
    scoreColumn("Def-use pairs", (row) => row.summary.all),
  ];
  for (const kind of kindsToShow()) {
    const cell = (/** @type {T} */ row) => (row.summary[kind].denominator ? fractionText(row.summary[kind]) : "–");
    columns.push({ title: kind, cell, order: (row) => missedIn(row.summary[kind]), numeric: true });
  }
  return dataTable(columns, rows, 1);
}

/** @param {ClassRow[]} rows */
function classTable(rows) {
  return figuresTable("Class", rows, (row) => linkTo({ view: "class", name: row.name }, qualified(row.name, ".")));
}

/** @param {VariableRow[]} rows */
function variableTable(rows) {
  return figuresTable("Variable", rows, variableLink);
}

/** @param {FileRow[]} rows */
function fileTable(rows) {
  /** @type {Map<FileRow, Score>} */
  const pairScores = new Map();
  for (const pairs of groupByEnd(allPairs, "def")) {
    const file = overview.files[pairs[0].def[0]];
    const [sum, score] = [pairScores.get(file), scoreOf(pairs)];
    pairScores.set(file, { numerator: score.numerator + (sum?.numerator ?? 0), denominator: score.denominator + (sum?.denominator ?? 0) });
  }
  const link = (/** @type {FileRow} */ row) => linkTo({ view: "source", file: row.name }, qualified(row.name, "/"));
  /** @type {Column<FileRow>[]} */
  const columns = [
    { title: "File", cell: (row) => [link(row), Boolean(row.ignored) && badge("neutral", `ignored: ${row.ignored}`)], order: (row) => row.name },
  ];
  if (overview.summary.dataflow) columns.push(scoreColumn("Pairs defined here", (row) => pairScores.get(row)));
  if (overview.state) {
    const byFile = groupBy(allOutputs, (output) => overview.files[output.at[0]]);
    columns.push(scoreColumn("Outputs checked", (row) => outputScore(byFile.get(row) ?? [])));
  }
  if (overview.summary.lines) {
    columns.push(scoreColumn("Lines", (row) => row.summary?.all), scoreColumn("Branches", (row) => row.summary?.branches));
  }
  return dataTable(columns, rows, 0);
}

/** @param {UnmeasuredRow[]} rows */
function unmeasuredTable(rows) {
  const link = (/** @type {UnmeasuredRow} */ row) =>
    linkTo({ view: "source", file: row.at.file, line: String(row.at.line) }, qualified(row.class, "."));
  return dataTable(
    [
      { title: "Class", cell: link, order: (row) => row.class },
      { title: "Member", cell: (row) => row.member ?? "the whole class" },
      { title: "Analysis", cell: (row) => row.analysis, order: (row) => row.analysis },
      { title: "Reason", cell: (row) => [row.reason, Boolean(row.ignored) && ` (ignored: ${row.ignored})`], order: (row) => row.reason },
      { title: "Id", cell: (row) => idText(row.id) },
    ],
    rows,
  );
}

/** @param {string} name */
function classView(name) {
  const row = overview.classes.find((candidate) => candidate.name === name);
  if (!row) return notFound(name);
  const variables = overview.variables.filter((variable) => variable.class === name);
  return [element("h1", {}, qualified(name, ".")), element("p", { class: "lead" }, meter(row.summary.all), idText(row.id)), variableTable(variables)];
}

function ignoredItems() {
  return {
    pairs: allPairs.filter((pair) => pair.ignored !== null),
    outputs: allOutputs.filter((output) => output.ignored !== null),
    applications: allApplications.filter((it) => it.ignored !== null),
    unmatched: adviceData.unmatched.filter((it) => it.ignored !== null),
    orders: allGroups.flatMap((it) => it.joinPoints).filter((it) => it.ignored !== null),
    contractItems: allContractItems.filter((it) => it.ignored !== null),
    mutants: allMutants.filter((it) => it.ignored !== null),
    files: overview.files.filter((file) => file.ignored),
    unmeasured: overview.unmeasured.filter((item) => item.ignored),
  };
}

/**
 * A titled table, or nothing if it would be empty.
 * @template T
 * @param {string} title
 * @param {T[]} rows
 * @param {(rows: T[]) => HTMLElement} table
 */
function tableSection(title, rows, table) {
  return rows.length === 0 ? [] : [element("h2", {}, `${title} `, element("span", { class: "dim" }, numberText(rows.length))), table(rows)];
}

function ignoredView() {
  const { pairs, outputs, applications, unmatched, orders, contractItems, mutants, files, unmeasured } = ignoredItems();
  return [
    element("h1", {}, "Ignored"),
    element("p", { class: "lead" }, "To leave an item out of the scores, give its id and a reason under [[ignore]] in pickglass.toml."),
    ...tableSection("Pairs", pairs, pairTable),
    ...tableSection("Outputs", outputs, outputTable),
    ...tableSection("Advice at join points", applications, applicationTable),
    ...tableSection("Advice that matches nothing", unmatched, unmatchedTable),
    ...tableSection("Shared join points", orders, sharedJoinPointTable),
    ...tableSection("Items of contracts", contractItems, contractItemTable),
    ...tableSection("Mutants", mutants, mutantTable),
    ...tableSection("Files", files, fileTable),
    ...tableSection("Unmeasured items", unmeasured, unmeasuredTable),
  ];
}

function unmeasuredView() {
  return [
    element("h1", {}, "Unmeasured"),
    element("p", { class: "lead" }, "What an analysis could not measure is left out of its scores."),
    unmeasuredTable(overview.unmeasured),
    ...tableSection("Outputs whose values could not be followed", allOutputs.filter((output) => output.status === "unmeasured"), outputTable),
    ...tableSection("Pairs that ran but were not predicted", allPairs.filter((pair) => !pair.predicted), pairTable),
  ];
}

/** @param {string} query */
function searchView(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const holds = (/** @type {string} */ text) => words.every((word) => text.toLowerCase().includes(word));
  const isId = (/** @type {string | undefined} */ id) => words.length === 1 && words[0].length >= 6 && Boolean(id?.startsWith(words[0]));
  const matches = (/** @type {{name: string, id?: string}} */ row) => holds(row.name) || isId(row.id);
  const sections = [
    ...tableSection("Pairs", allPairs.filter((pair) => isId(pair.id)), pairTable),
    ...tableSection("Classes", overview.classes.filter(matches), classTable),
    ...tableSection("Variables", overview.variables.filter(matches), variableTable),
    ...tableSection("Outputs", allOutputs.filter(matches), outputTable),
    ...tableSection("Advice at join points", allApplications.filter((it) => isId(it.id) || matches(it.advice) || matches(it.joinPoint)), applicationTable),
    ...tableSection("Advice that matches nothing", adviceData.unmatched.filter((it) => matches(it.advice)), unmatchedTable),
    ...tableSection("Interference", allGroups.filter((it) => isId(it.id) || [...it.advice, ...it.joinPoints].some(matches)), groupTable),
    ...tableSection("Contracts", allContracts.filter(matches), contractTable),
    ...tableSection("Items of contracts", allContractItems.filter((it) => isId(it.id)), contractItemTable),
    ...tableSection("Violations", allViolations.filter((it) => isId(it.id) || holds(it.contract)), violationTable),
    ...tableSection("Mutants", allMutants.filter((it) => isId(it.id) || holds(it.operator)), mutantTable),
    ...tableSection("Files", measuredFiles.filter(matches), fileTable),
    ...tableSection("Unmeasured", overview.unmeasured.filter((item) => matches({ name: `${item.class}.${item.member ?? ""}`, id: item.id })), unmeasuredTable),
    ...tableSection("Tests", allTests().flatMap(([name], test) => (holds(name) ? [test] : [])), testTable),
  ];
  return [element("h1", {}, `Search: ${query}`), ...(sections.length > 0 ? sections : [element("p", { class: "lead" }, "Nothing matches.")])];
}
