// The view of shared join points, and of what the order of their advice changes.

/**
 * @typedef {{name: string, kind: string | null, class: string, at: Place, origin: string}} SharedAdvice
 * @typedef {{id: string, name: string, at: Place, ignored: string | null}} SharedJoinPoint
 * @typedef {{conditions: Conditions, values: Record<string, string>, orders: string[][], subject: string, results: string[], examples: string[]}} Witness
 * @typedef {{id: string, verdict: string, ordered: boolean, advice: SharedAdvice[], joinPoints: SharedJoinPoint[],
 *   cases: {conditions: Conditions, outcomes: number, exact: boolean}[], witness: Witness | null, reason: string | null,
 *   suggestion: string | null, states: (string | null)[], transitions: Transition[], whole: boolean}} Group
 */

/** @type {Group[]} */
let allGroups = [];

/** The most pressing first. @type {[state: string, tone: string, text: string][]} */
const GROUP_STATES = [
  ["interferes", "bad", "✗ interferes, and no order is declared"],
  ["unknown", "partial", "? unknown"],
  ["interferes ordered", "good", "✓ interferes, but the order is declared"],
  ["unknown ordered", "good", "✓ unknown, but the order is declared"],
  ["commutes", "good", "✓ commutes"],
  ["ignored", "neutral", "– ignored"],
];

/** @param {Group} group */
function groupRank({ verdict, ordered, joinPoints }) {
  const state = joinPoints.every((it) => it.ignored !== null) ? "ignored" : ordered && verdict !== "commutes" ? `${verdict} ordered` : verdict;
  return GROUP_STATES.findIndex(([name]) => name === state);
}

/** @param {Group} group */
function groupBadge(group) {
  const [, tone, text] = GROUP_STATES[groupRank(group)];
  return badge(tone, text);
}

/** @param {string} name */
function shortAdviceName(name) {
  return name.split(".").slice(-2).join(".");
}

/** @param {SharedJoinPoint} joinPoint */
function sharedJoinPointLink({ name, at }) {
  return element("a", { class: "name", href: addressOf(placeRoute(at)), title: name }, /^[a-z-]+\(\S+ /.test(name) ? joinPointText({ name }) : name);
}

/** @param {Group[]} rows */
function groupTable(rows) {
  return dataTable(
    [
      { title: "Verdict", cell: groupBadge, order: groupRank },
      { title: "Advice", cell: (row) => linkTo({ view: "order", name: row.id }, row.advice.map((it) => shortAdviceName(it.name)).join(", ")) },
      { title: "Join points", cell: (row) => [sharedJoinPointLink(row.joinPoints[0]), row.joinPoints.length > 1 && ` and ${numberText(row.joinPoints.length - 1)} more`] },
      { title: "What differs", cell: (row) => element("span", { class: row.witness ? "" : "dim" }, withCode(row.witness?.subject ?? row.reason ?? "")) },
    ],
    rows,
    0,
  );
}

function interferenceView() {
  return [
    element("h1", {}, "Interference"),
    element("p", { class: "lead" }, "Where a join point has more than one advice, every order was simulated. Join points with the same advice are shown together."),
    groupTable(allGroups),
  ];
}

/**
 * @param {Witness} witness
 * @param {string | null} suggestion
 */
function witnessSection({ conditions, values, orders, subject, results, examples }, suggestion) {
  const inputs = Object.entries(values).map(([name, value]) => `${name} = ${value}`);
  /** @type {Column<number>[]} */
  const columns = [
    { title: "Path", cell: (nth) => element("span", { class: `path ${["first", "second"][nth]}` }, ["First", "Second"][nth]) },
    { title: "Order, from the highest precedence", cell: (nth) => orders[nth].map(shortAdviceName).join(" > ") },
    { title: "Result", cell: (nth) => element("code", {}, results[nth]) },
  ];
  if (inputs.length > 0) columns.push({ title: `With ${inputs.join(", ")}`, cell: (nth) => element("code", {}, examples[nth]) });
  return [
    element("h2", {}, withCode(`The order changes ${subject}`)),
    element("p", { class: "lead" }, `When: ${conditionsText(conditions)}`),
    dataTable(columns, [0, 1]),
    suggestion !== null && element("p", { class: "notice" }, withCode(`For the first order, add ${suggestion}`)),
  ];
}

/** @param {string} id That of a group, or of one of its join points. */
function orderView(id) {
  const group = allGroups.find((it) => it.id === id || it.joinPoints.some((joinPoint) => joinPoint.id === id));
  if (!group) return interferenceView();
  const names = group.advice.map((it) => shortAdviceName(it.name));
  const part = group.whole ? "" : " Not all of it is drawn.";
  return [
    element("h1", {}, names.join(", ")),
    element("p", { class: "lead" }, groupBadge(group), idText(group.id), element("span", {}, "Shown for ", sharedJoinPointLink(group.joinPoints[0]))),
    group.reason !== null && element("p", { class: "notice" }, withCode(`Not decided: ${group.reason}.`)),
    ...(group.witness ? witnessSection(group.witness, group.suggestion) : []),
    element("h2", {}, "All orders"),
    ...(group.states.length > 0
      ? [
          element("p", { class: "lead" }, `Each step gives one more advice its place. Paths that meet have come to the same state.${part}`),
          scroller(transitionSystem(group.states, group.transitions, names)),
        ]
      : [element("p", { class: "lead" }, "There are too many states to draw.")]),
    ...tableSection("Advice", group.advice, (rows) =>
      dataTable(
        [
          { title: "Step", cell: (row) => String(rows.indexOf(row) + 1) },
          { title: "Advice", cell: (row) => (row.origin === "library" ? row.name : linkTo(placeRoute(row.at), qualified(row.name, ".", 2))) },
          { title: "Kind", cell: (row) => row.kind ?? "filter module" },
          { title: "Class", cell: (row) => row.class },
        ],
        rows,
      ),
    ),
    ...tableSection("Cases", group.cases, (rows) =>
      dataTable(
        [
          { title: "Conditions", cell: (row) => element("code", {}, conditionsText(row.conditions)) },
          { title: "Outcomes", cell: (row) => `${numberText(row.outcomes)}${row.exact ? "" : " (not exact)"}`, numeric: true },
        ],
        rows,
      ),
    ),
    ...tableSection("Join points", group.joinPoints, sharedJoinPointTable),
  ];
}

/** @param {SharedJoinPoint[]} rows */
function sharedJoinPointTable(rows) {
  return dataTable(
    [
      { title: "Join point", cell: sharedJoinPointLink },
      { title: "Place", cell: (row) => placeText(row.at) },
      { title: "Id", cell: (row) => [idText(row.id), row.ignored !== null && element("p", { class: "dim" }, `Ignored: ${row.ignored}`)] },
    ],
    rows,
  );
}
