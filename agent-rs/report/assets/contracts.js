// The views of behaviour contracts: what the tests covered of each, and how they violated it.

/**
 * @typedef {{id: string, kind: string, name: string, lines: number[], context: string | null, covered: boolean, wanted: boolean,
 *   tests: string, ignored: string | null}} ContractItem
 * @typedef {{id: string, name: string, at: Place, deployed: boolean, contexts: string[], participants: Participant[], rows: DiagramRow[],
 *   items: ContractItem[], unlisted: number[], summary: Scores, ignored: string | null}} Contract
 * @typedef {{id: string, contract: string, test: number | null, message: string, at: Place, expected: string, happened: string,
 *   trace: {contract: string, line: number}[], omitted: number}} Violation
 * @typedef {{contracts: Contract[], violations: Violation[]}} ContractSection
 */

/** @type {Contract[]} */
let allContracts = [];
/** @type {Violation[]} */
let allViolations = [];
/** @type {(ContractItem & {contract: Contract})[]} */
let allContractItems = [];

/** @param {ContractSection} section */
function loadContracts({ contracts, violations }) {
  [allContracts, allViolations] = [contracts, violations];
  allContractItems = contracts.flatMap((contract) => contract.items.map((item) => ({ ...item, contract })));
}

/** @param {string} name */
function contractLink(name) {
  return allContracts.some((it) => it.name === name) ? linkTo({ view: "contract", name }, name) : name;
}

/** @param {Contract} contract */
function contractBadge({ name, deployed, ignored }) {
  const violations = allViolations.filter((it) => it.contract === name).length;
  if (violations > 0) return badge("bad", `✗ ${counted(violations, "violation")}`);
  return deployed ? badge("good", "✓ held") : ignored === null ? badge("partial", "? never deployed") : badge("neutral", "– ignored");
}

/** @param {Contract[]} rows */
function contractTable(rows) {
  /** @type {Column<Contract>[]} */
  const scores = ["Messages", "Operands", "Strings", "Values"].map((title) => ({ title, cell: (row) => meter(row.summary[title.toLowerCase()]) }));
  return dataTable([{ title: "Contract", cell: (row) => contractLink(row.name), order: (row) => row.name }, { title: "State", cell: contractBadge }, ...scores], rows, 0);
}

/** @param {Violation[]} rows */
function violationTable(rows) {
  return dataTable(
    [
      { title: "Contract", cell: (row) => linkTo({ view: "violation", name: row.id }, `${row.contract}, line ${row.at[1]}`) },
      { title: "Test", cell: (row) => (row.test === null ? "outside the tests" : testLink(row.test)) },
      { title: "Expected", cell: (row) => withCode(row.expected) },
      { title: "Happened", cell: (row) => withCode(row.happened) },
    ],
    rows,
  );
}

/** @param {(ContractItem & {contract: Contract})[]} rows */
function contractItemTable(rows) {
  const state = (/** @type {ContractItem} */ { covered, wanted, ignored }) =>
    ignored !== null ? badge("neutral", "– ignored") : !wanted ? badge("neutral", "not asked for") : covered ? badge("good", "✓ covered") : badge("bad", "✗ missed");
  const testsCell = (/** @type {ContractItem} */ item) => {
    const details = element("details", {}, element("summary", {}, counted(numbersIn(item.tests).length, "test")));
    details.addEventListener("toggle", () => details.append(...hitterList(item.tests)), { once: true });
    return item.tests === "" ? "" : details;
  };
  return dataTable(
    [
      { title: "State", cell: state, order: (row) => Number(row.covered) },
      { title: "Lines", cell: (row) => linkTo(placeRoute([row.contract.at[0], row.lines[0]]), row.lines.join(" → ")) },
      { title: "Item", cell: (row) => [row.kind === "skipped" && "skipping ", element("code", {}, row.name), row.context !== null && element("p", { class: "dim" }, `in ${row.context}`)] },
      { title: "Tests", cell: testsCell },
      { title: "Id", cell: (row) => [idText(row.id), row.ignored !== null && element("p", { class: "dim" }, `Ignored: ${row.ignored}`)] },
    ],
    rows,
    0,
  );
}

function contractsView() {
  return [
    element("h1", {}, "Contracts"),
    element("p", { class: "lead" }, "Each is a sequence diagram that was checked while the tests ran."),
    contractTable(allContracts),
    ...tableSection("Violations", allViolations, violationTable),
  ];
}

/** @param {Contract} contract */
function coverageDiagram({ participants, rows, items }) {
  const byLine = groupBy(items.filter((it) => ["message", "operand", "skipped"].includes(it.kind) && it.ignored === null), (it) => it.lines[0]);
  return sequenceDiagram(participants, rows, ({ line }) => {
    const own = byLine.get(line) ?? [];
    const missed = own.filter((it) => !it.covered);
    const [tone, sign] = own.length === 0 ? ["", ""] : missed.length === 0 ? ["good", "✓"] : missed.length < own.length ? ["partial", "◐"] : ["bad", "✗"];
    const words = missed.map(({ kind, context }) => (context !== null ? "missed in a context" : { skipped: "never skipped", operand: "never entered" }[kind] ?? "missed"));
    return { tone, sign, remark: [...new Set(words)].join(", ") };
  });
}

/** @param {string} key Its name, or the id of one of its items. */
function contractView(key) {
  const contract = allContracts.find((it) => it.name === key) ?? allContractItems.find((it) => it.id === key)?.contract;
  if (!contract) return contractsView();
  const { name } = contract;
  const ofKinds = (/** @type {string[]} */ ...kinds) => allContractItems.filter((it) => it.contract === contract && kinds.includes(it.kind));
  return [
    element("h1", {}, name),
    element("p", { class: "lead" }, contractBadge(contract), meter(contract.summary.all), linkTo(placeRoute(contract.at), placeText(contract.at)), idText(contract.id)),
    ...contract.unlisted.map((length) => element("p", { class: "notice" }, `⚠ It has too many strings of ${length} messages to count them.`)),
    coverageDiagram(contract),
    ...tableSection("Violations", allViolations.filter((it) => it.contract === name), violationTable),
    ...tableSection("Messages", ofKinds("message"), contractItemTable),
    ...tableSection("Operands", ofKinds("operand", "skipped"), contractItemTable),
    ...tableSection("Message strings", ofKinds("string"), contractItemTable),
    ...tableSection("Values", ofKinds("value"), contractItemTable),
    ...tableSection("Contexts", contract.contexts, (rows) => dataTable([{ title: "Deployed or referred to in", cell: (row) => element("code", {}, row) }], rows)),
  ];
}

/**
 * Each message has the numbers of its turns in the trace.
 * @param {Contract} contract
 * @param {Violation} violation
 */
function traceDiagram({ name, participants, rows }, { contract, at, trace, omitted }) {
  return sequenceDiagram(participants, rows, ({ line }) => {
    const turns = trace.flatMap((it, nth) => (it.contract === name && it.line === line ? [`#${omitted + nth + 1}`] : []));
    if (contract === name && at[1] === line) return { tone: "bad", sign: "✗", remark: [...turns, "violated here"].join(" ") };
    return { tone: turns.length > 0 ? "good" : "", sign: "", remark: turns.join(" ") };
  });
}

/** @param {string} id */
function violationView(id) {
  const violation = allViolations.find((it) => it.id === id);
  if (!violation) return contractsView();
  const { contract, test, at, trace, message, expected, happened } = violation;
  const passed = allContracts.filter(({ name }) => name === contract || trace.some((it) => it.contract === name));
  return [
    element("h1", {}, `${contract} is violated`),
    element("p", { class: "lead" }, test === null ? "Outside the tests" : testLink(test), linkTo(placeRoute(at), placeText(at)), idText(id)),
    element("p", {}, "Expected: ", withCode(expected)),
    element("p", {}, "Happened: ", withCode(happened)),
    ...passed.flatMap((it) => [element("h2", {}, contractLink(it.name)), traceDiagram(it, violation)]),
    element("h2", {}, "The whole message"),
    element("pre", { class: "card scrolls violation", tabindex: "0" }, message),
  ];
}
