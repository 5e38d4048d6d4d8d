// The overview, the tables and the search results.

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
  if (overview.summary.lines) {
    columns.push(scoreColumn("Lines", (row) => row.summary?.all), scoreColumn("Branches", (row) => row.summary?.branches));
  }
  return dataTable(columns, rows, 0);
}

/** @param {number[]} tests */
function testTable(tests) {
  const shared = (/** @type {number} */ test) => allTests()[test][2] && badge("neutral", "shared");
  return dataTable(
    [
      { title: "Test", cell: testLink, order: (test) => test },
      { title: "Outcome", cell: (test) => [outcomeBadge(test), shared(test)], order: (test) => allTests()[test][1] },
    ],
    tests,
  );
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

/**
 * @param {string} title
 * @param {Score} score
 * @param {string} analysis
 */
function scoreCard(title, score, analysis) {
  const unmeasured = overview.unmeasured.filter((item) => item.analysis === analysis).length;
  const detail = score.denominator ? `${numberText(score.numerator)} of ${numberText(score.denominator)} covered` : "nothing to cover";
  return element(
    "div",
    { class: "card score" },
    element("h2", {}, title),
    element("strong", {}, percentText(score)),
    bar(score),
    element("p", { class: "dim" }, detail, unmeasured > 0 && [", ", linkTo({ view: "unmeasured" }, `${counted(unmeasured, "item")} unmeasured`)]),
  );
}

function overviewView() {
  const { dataflow, lines, unmeasured } = overview.summary;
  const first = overview.first.map(([id, bothRan]) => ({ pair: /** @type {Pair} */ (allPairs.find((pair) => pair.id === id)), bothRan }));
  const endCell = (/** @type {Pair} */ pair, /** @type {End} */ end) => [linkTo(endRoute(pair, end), placeText(pair[end])), codeAt(pair[end])];
  const gaps = `${numberText(unmeasured.numerator)} of ${counted(unmeasured.denominator, "method")} unmeasured`;
  return [
    element("h1", {}, overview.module),
    element("p", { class: "lead" }, `${counted(overview.testCount, "test")} · ${gaps}`),
    overview.cutShort > 0 &&
      element("p", { class: "notice" }, `⚠ ${counted(overview.cutShort, "test JVM")} ended early. Finished tests count, but the scores may be too low.`),
    element(
      "div",
      { class: "scores" },
      dataflow && scoreCard("Def-use pairs", dataflow.all, "dataflow"),
      lines && [scoreCard("Lines", lines.all, "lines"), scoreCard("Branches", lines.branches, "lines")],
    ),
    ...(dataflow && kindsToShow().length > 0
      ? [
          element("h2", {}, "Pairs by kind"),
          dataTable(
            [
              { title: "Kind", cell: (kind) => kind },
              { title: "Meaning", cell: (kind) => element("span", { class: "dim" }, KIND_MEANINGS[kind]) },
              { title: "Covered", cell: (kind) => meter(dataflow[kind]) },
            ],
            kindsToShow(),
          ),
        ]
      : []),
    ...(first.length > 0
      ? [
          element("h2", {}, "Misses to look at first"),
          element("p", { class: "lead" }, "A def writes a field and a use reads it. No test has carried the value from these defs to these uses."),
          dataTable(
            [
              { title: "Variable", cell: ({ pair }) => variableLink(pair.variable) },
              { title: "Def", cell: ({ pair }) => endCell(pair, "def") },
              { title: "Missed use", cell: ({ pair }) => endCell(pair, "use") },
              { title: "Why", cell: ({ pair, bothRan }) => [bothRan && badge("partial", "both lines ran"), pair.kind !== "class" && badge("neutral", pair.kind)] },
            ],
            first,
          ),
        ]
      : [element("h2", {}, "Files"), fileTable(overview.files)]),
  ];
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
  const { pairs, files, unmeasured } = ignoredItems();
  return [
    element("h1", {}, "Ignored"),
    element("p", { class: "lead" }, "To leave an item out of the scores, give its id and a reason under [[ignore]] in pickglass.toml."),
    ...tableSection("Pairs", pairs, pairTable),
    ...tableSection("Files", files, fileTable),
    ...tableSection("Unmeasured items", unmeasured, unmeasuredTable),
  ];
}

function unmeasuredView() {
  return [
    element("h1", {}, "Unmeasured"),
    element("p", { class: "lead" }, "What an analysis could not measure is left out of its scores."),
    unmeasuredTable(overview.unmeasured),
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
    ...tableSection("Files", overview.files.filter(matches), fileTable),
    ...tableSection("Unmeasured", overview.unmeasured.filter((item) => matches({ name: `${item.class}.${item.member ?? ""}`, id: item.id })), unmeasuredTable),
    ...tableSection("Tests", allTests().flatMap(([name], test) => (holds(name) ? [test] : [])), testTable),
  ];
  return [element("h1", {}, `Search: ${query}`), ...(sections.length > 0 ? sections : [element("p", { class: "lead" }, "Nothing matches.")])];
}
