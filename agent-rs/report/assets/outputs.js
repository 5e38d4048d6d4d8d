// Showing outputs: their status, the assertions that check them, or the test to add one to.

/**
 * Each status has a sign and a word of its own, so that none depends on its colour.
 * @type {Record<string, {tone: string, sign: string, meaning: string}>}
 */
const OUTPUT_STATUSES = {
  unchecked: { tone: "bad", sign: "✗", meaning: "it ran, and its value reached no assertion" },
  unexecuted: { tone: "partial", sign: "○", meaning: "no test ran it" },
  unmeasured: { tone: "neutral", sign: "?", meaning: "its value could not be followed" },
  approximate: { tone: "good", sign: "≈", meaning: "checked, going by a coarse model of library code" },
  checked: { tone: "good", sign: "✓", meaning: "its value reached an assertion" },
};

/** @type {Record<string, {title: string, verb: string}>} */
const OUTPUT_KINDS = {
  field: { title: "Write of", verb: "Written" },
  return: { title: "Result of", verb: "Returned" },
  constructor: { title: "New", verb: "Constructed" },
};

/** @param {Output} output */
function shownStatus(output) {
  return output.approximate ? "approximate" : output.status;
}

/** @param {string} status */
function statusRank(status) {
  return Object.keys(OUTPUT_STATUSES).indexOf(status);
}

/** @param {string} status */
function statusText(status) {
  return `${OUTPUT_STATUSES[status].sign} ${status === "approximate" ? "checked (approximate)" : status}`;
}

/** @param {string} status */
function outputBadge(status) {
  return badge(OUTPUT_STATUSES[status].tone, statusText(status));
}

/**
 * The source view with this output chosen.
 * @param {Output} output
 */
function outputRoute(output) {
  return { ...placeRoute(output.at), output: output.id };
}

/** @param {Output} output */
function outputName(output) {
  return qualified(output.name, ".", output.kind === "constructor" ? 1 : 2);
}

/** @param {Output} output */
function outputLink(output) {
  return linkTo(outputRoute(output), outputName(output));
}

/** @param {Output} output */
function outputChip(output) {
  const status = shownStatus(output);
  const { tone, sign, meaning } = OUTPUT_STATUSES[status];
  const ignored = output.ignored !== null;
  const what = output.kind === "field" ? output.name.split(".").pop() : output.kind === "return" ? "return" : "new";
  return element(
    "a",
    { class: `chip output ${ignored ? "neutral" : tone}`, href: addressOf(outputRoute(output)), title: `${OUTPUT_KINDS[output.kind].title} ${output.name}: ${meaning}` },
    element("b", {}, `${sign} ${output.status}`),
    ` ${what}`,
    ignored && " (ignored)",
  );
}

/** @returns {[sign: HTMLElement, text: string][]} */
function outputLegend() {
  return Object.entries(OUTPUT_STATUSES).map(([status, { tone, sign, meaning }]) => [
    element("span", { class: `chip output ${tone}` }, element("b", {}, `${sign} ${status === "approximate" ? "checked" : status}`)),
    meaning,
  ]);
}

/**
 * One assertion, with the tests in which it checks the output.
 * @param {Check[]} checks All are at one place.
 */
function assertionItem(checks) {
  const [[, at]] = checks;
  const isApproximate = checks.every(([, , approximate]) => approximate);
  const tests = element("ul", { class: "tests", "aria-label": "Checked in" });
  const item = (/** @type {Check} */ [hitter, , approximate]) => {
    const node = hitterItem(hitter);
    if (approximate && !isApproximate) node.append(badge("neutral", "approximate"));
    return node;
  };
  return element(
    "li",
    { class: "pair good" },
    element("div", { class: "pair-head" }, linkTo(placeRoute(at), placeText(at)), isApproximate && badge("neutral", "≈ approximate")),
    codeAt(at),
    tests,
    fillInBatches(tests, checks, item, TESTS_AT_FIRST),
  );
}

/**
 * @param {Output} output
 * @param {FileBlock} block That of its file.
 */
function checkList(output, block) {
  const [, count, checks] = block.checks.find(([number]) => number === output.number) ?? [0, 0, []];
  const assertions = [...groupBy(checks, ([, at]) => String(at)).values()];
  return [
    element("ul", { class: "pairs" }, assertions.map(assertionItem)),
    count > checks.length && element("p", { class: "dim" }, `These are ${checks.length} of ${counted(count, "check")}. A test's own view has all of its checks.`),
  ];
}

/**
 * What the panel says of an output.
 * @param {Output} output
 * @param {FileBlock} block That of its file.
 */
function outputChoice(output, block) {
  const { title, verb } = OUTPUT_KINDS[output.kind];
  const status = shownStatus(output);
  const ran = output.testCount > 0 ? `${verb} in ${counted(output.testCount, "test")}` : `${verb} outside the tests`;
  const advice = output.assertIn === null ? ["Assert on it in any test."] : ["Add an assertion to ", testLink(output.assertIn), ", which runs it most directly."];
  return [
    closeLink(output.at),
    element("h2", {}, `${title} `, outputName(output)),
    codeAt(output.at),
    element("p", {}, outputBadge(status), element("span", { class: "dim" }, ` ${output.reason ?? OUTPUT_STATUSES[status].meaning}`)),
    element("p", { class: "dim" }, placeText(output.at), ["checked", "unchecked"].includes(output.status) && ` · ${ran}`),
    output.ignored !== null && element("p", { class: "dim" }, `Ignored: ${output.ignored}`),
    output.status === "unchecked" && element("p", { class: "pair bad advice" }, advice),
    ...(output.status === "checked" ? checkList(output, block) : []),
    element("div", {}, idText(output.id)),
  ];
}

/** @type {Column<Output>[]} */
const OUTPUT_COLUMNS = [
  { title: "Output", cell: outputLink, order: (output) => output.name },
  { title: "Kind", cell: (output) => output.kind, order: (output) => output.kind },
  { title: "Place", cell: (output) => placeText(output.at), order: (output) => output.number },
];

/** @param {Output[]} outputs */
function outputTable(outputs) {
  const remark = (/** @type {Output} */ output) =>
    output.ignored !== null ? `Ignored: ${output.ignored}` : output.assertIn !== null ? ["Assert in ", testLink(output.assertIn)] : output.reason;
  return dataTable(
    [
      ...OUTPUT_COLUMNS,
      { title: "Status", cell: (output) => outputBadge(shownStatus(output)), order: (output) => statusRank(shownStatus(output)) },
      { title: "Tests", cell: (output) => numberText(output.testCount), order: (output) => output.testCount, numeric: true },
      { title: "Note", cell: remark },
    ],
    outputs,
    OUTPUT_COLUMNS.length,
  );
}

/** @param {URLSearchParams} route */
function outputsView(route) {
  /** @type {Facet<Output>[]} */
  const facets = [
    { key: "status", title: "Status", of: shownStatus, values: Object.keys(OUTPUT_STATUSES) },
    { key: "kind", title: "Kind", of: (it) => it.kind },
    ...placeFacets((/** @type {Output} */ it) => it.at),
  ];
  const counts = Object.keys(OUTPUT_STATUSES).flatMap((status) => {
    const count = allOutputs.filter((output) => shownStatus(output) === status).length;
    return count > 0 ? [element("span", {}, outputBadge(status), ` ${numberText(count)}`)] : [];
  });
  return [
    element("h1", {}, "Outputs"),
    element("p", { class: "lead" }, "An output writes a field, returns a value or ends a constructor. It is checked if its value reaches an assertion."),
    element("p", { class: "lead" }, counts),
    ...filtered(route, "output", allOutputs, facets, (it) => `${it.name} ${it.id}`, outputTable),
  ];
}
