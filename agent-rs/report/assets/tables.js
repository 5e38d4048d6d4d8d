// The tables of classes and variables, and of what is unmeasured or ignored.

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

function classesView() {
  /** @type {Column<string>[]} */
  const columns = [
    { title: "Kind", cell: (kind) => kind },
    { title: "Meaning", cell: (kind) => element("span", { class: "dim" }, KIND_MEANINGS[kind]) },
    { title: "Covered", cell: (kind) => meter(overview.summary.dataflow?.[kind]) },
  ];
  const lead = element("p", { class: "lead" }, "The def-use pairs of each class's fields.");
  return [element("h1", {}, "Classes"), lead, classTable(allClasses), ...tableSection("Pairs by kind", kindsToShow(), (rows) => dataTable(columns, rows))];
}

/** @param {string} name */
function classView(name) {
  const row = allClasses.find((candidate) => candidate.name === name);
  if (!row) return notFound(name);
  const variables = allVariables.filter((variable) => variable.class === name);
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
    files: allFiles.filter((file) => file.ignored),
    unmeasured: allUnmeasured.filter((item) => item.ignored),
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
    unmeasuredTable(allUnmeasured),
    ...tableSection("Outputs whose values could not be followed", allOutputs.filter((output) => output.status === "unmeasured"), outputTable),
    ...tableSection("Pairs that ran but were not predicted", allPairs.filter((pair) => !pair.predicted), pairTable),
  ];
}
