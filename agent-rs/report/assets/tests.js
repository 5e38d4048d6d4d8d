// The list of tests, and what one test covers and checks.

/** @type {Record<string, string>} */
const STRAINS = { timeout: "timed out", "stack-overflow": "overflowed the stack" };

/** @param {number} test */
function testLink(test) {
  const name = testName(test);
  return linkTo({ view: "test", name }, qualified(name, ".", 2));
}

/** @param {number} test */
function outcomeBadges(test) {
  const [outcome, shared] = [outcomeOf(test), isShared(test)];
  const strain = strainedTests.get(test);
  return [
    badge({ passed: "good", failed: "bad" }[outcome] ?? "neutral", outcome),
    strain && badge("partial", STRAINS[strain]),
    shared && badge("neutral", "shared"),
    idleTests.has(test) && badge("bad", "✗ checks no output"),
  ];
}

/** @param {number[]} tests */
function testTable(tests) {
  /** @type {Column<number>[]} */
  const columns = [
    { title: "Test", cell: testLink, order: (test) => test },
    { title: "Outcome", cell: outcomeBadges, order: outcomeOf },
  ];
  if (hasTestModules()) columns.push({ title: "Module", cell: testModule, order: testModule });
  if (overview.summary.state) columns.push(scoreColumn("Outputs checked, of those it ran", testScore));
  return dataTable(columns, tests);
}

function hasTestModules() {
  return testData.methods.some(([, module]) => module !== testData.methods[0][1]);
}

/** @param {URLSearchParams} route */
function testsView(route) {
  /** @type {Facet<number>[]} */
  const facets = [
    { key: "status", title: "Outcome", of: outcomeOf, values: OUTCOMES },
    { key: "module", title: "Module", of: testModule },
  ];
  const idle = idleTests.size > 0 && element("p", { class: "notice" }, "⚠ ", idleTestsLink());
  return [element("h1", {}, "Tests"), idle, ...filtered(route, "test", allTests(), facets, testName, testTable)];
}

function idleTestsLink() {
  const { idle } = overview.counts;
  return linkTo({ view: "idle-tests" }, `${counted(idle, "test")} ${idle === 1 ? "checks" : "check"} no output`);
}

function idleTestsView() {
  return [
    element("h1", {}, "Tests that check no output"),
    element("p", { class: "lead" }, "No value from the measured code reached an assertion in these tests. If they assert by a method that Pickglass does not know, name it in state.assertions."),
    testTable([...idleTests]),
  ];
}

function strainedTestsView() {
  return [element("h1", {}, "Tests that state coverage may have failed"), element("p", { class: "lead" }, STRAIN_ADVICE), testTable([...strainedTests.keys()])];
}

const STRAIN_ADVICE = "State coverage slows code down and enlarges its stack frames. Name the busiest classes in state.exclude, or leave state out of analyses.";

/**
 * The outputs that a test executed or checked, each with its status in that test alone.
 * @param {number} test
 */
async function testOutputs(test) {
  const [checked, unchecked, unmeasured, approximate, assertions] = await resultOf(test);
  /** @type {Map<number, Place[]>} */
  const places = new Map();
  for (const [at, outputs] of assertions) for (const output of outputs) places.set(output, [...(places.get(output) ?? []), at]);
  const [executed, lost, coarse] = [new Set([...checked, ...unchecked, ...unmeasured]), new Set(unmeasured), new Set(approximate)];
  const status = (/** @type {Output} */ { number }) =>
    coarse.has(number) ? "approximate" : places.has(number) ? "checked" : lost.has(number) ? "unmeasured" : "unchecked";
  const remark = (/** @type {Output} */ output) => {
    if (output.ignored !== null) return `Ignored: ${output.ignored}`;
    if (!executed.has(output.number)) return "It ran outside this test";
    return !places.has(output.number) && output.status === "checked" && "Checked elsewhere";
  };
  const assertionLink = (/** @type {Place} */ at) => element("div", {}, linkTo(placeRoute(at), placeText(at)));
  const outputs = [...new Set([...executed, ...places.keys()])].sort((a, b) => a - b).map((number) => allOutputs[number]);
  return [
    element("h2", {}, "Outputs", hasTestModules() && ` in ${testModule(test)}`),
    element("p", { class: "lead" }, element("span", {}, "Checked, of those it ran ", meter(testScore(test)))),
    dataTable(
      [
        ...OUTPUT_COLUMNS,
        { title: "In this test", cell: (output) => outputBadge(status(output)), order: (output) => statusRank(status(output)) },
        { title: "Checked by", cell: (output) => (places.get(output.number) ?? []).map(assertionLink) },
        { title: "Note", cell: (output) => element("span", { class: "dim" }, remark(output)) },
      ],
      outputs,
      OUTPUT_COLUMNS.length,
    ),
  ];
}

/** @param {string} name */
async function testView(name) {
  const isCandidate = testData.methods.map(([method]) => name.startsWith(method));
  const tests = allTests().filter((test) => isCandidate[methodOfTest[test]] && testName(test) === name);
  if (tests.length === 0) return notFound(name);
  const pairs = [...new Set(tests.flatMap(pairsCoveredBy))];
  const outputs = overview.summary.state ? await Promise.all(tests.map(testOutputs)) : [];
  const testClass = name.split("[")[0].replace(/[^.]*$/, "");
  return [
    element("nav", { class: "trail", "aria-label": "Breadcrumb" }, linkTo({ view: "tests" }, "Tests"), testClass && linkTo({ view: "tests", text: testClass }, testClass.slice(0, -1))),
    element("h1", {}, qualified(name, ".", 2)),
    element("p", { class: "lead badges" }, tests.flatMap(outcomeBadges)),
    tests.some((test) => strainedTests.has(test)) && element("p", { class: "notice" }, `⚠ ${STRAIN_ADVICE}`),
    ...tableSection("Findings that name this test", allFindings.filter((it) => it.test !== null && tests.includes(it.test)), (rows) => findingList(rows, 5)),
    ...outputs.flat(),
    ...tableSection("Advice that ran", allApplications.filter((it) => tests.some((test) => holdsTest(it.hitters, test))), applicationTable),
    ...(overview.summary.dataflow ? [element("h2", {}, `Covers ${counted(pairs.length, "pair")}`), pairTable(pairs)] : []),
  ];
}
