// The list of tests, and what one test covers and checks.

/** @type {Record<string, string>} */
const STRAINS = { timeout: "timed out", "stack-overflow": "overflowed the stack" };

/** @param {number} test */
function testLink(test) {
  return namedTestLink(allTests()[test][0]);
}

/** @param {string} name */
function namedTestLink(name) {
  return linkTo({ view: "test", name }, qualified(name, ".", 2));
}

/** @param {number} test */
function outcomeBadges(test) {
  const [, outcome, shared] = allTests()[test];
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
    { title: "Outcome", cell: outcomeBadges, order: (test) => allTests()[test][1] },
  ];
  if (overview.state) columns.push(scoreColumn("Outputs checked, of those it ran", (test) => resultOf(test)[0]));
  return dataTable(columns, tests);
}

function testsView() {
  return [element("h1", {}, "Tests"), idleTestsNotice(), testTable([...allTests().keys()])];
}

function idleTestsNotice() {
  const text = `${counted(idleTests.size, "test")} ${idleTests.size === 1 ? "checks" : "check"} no output.`;
  return idleTests.size > 0 && element("p", { class: "notice" }, "⚠ ", linkTo({ view: "idle-tests" }, text));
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
function testOutputs(test) {
  const [score, checked, unchecked, unmeasured, approximate, assertions] = resultOf(test);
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
    element("h2", {}, "Outputs"),
    element("p", { class: "lead" }, element("span", {}, "Checked, of those it ran ", meter(score))),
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
function testView(name) {
  const tests = allTests().flatMap((test, index) => (test[0] === name ? [index] : []));
  if (tests.length === 0) return notFound(name);
  const pairs = [...new Set(tests.flatMap(pairsCoveredBy))];
  return [
    element("h1", {}, qualified(name, ".", 2)),
    element("p", { class: "lead badges" }, tests.flatMap(outcomeBadges)),
    tests.some((test) => strainedTests.has(test)) && element("p", { class: "notice" }, `⚠ ${STRAIN_ADVICE}`),
    ...(overview.state ? tests.flatMap(testOutputs) : []),
    ...tableSection("Advice that ran", allApplications.filter((it) => tests.some((test) => holdsTest(it.hitters, test))), applicationTable),
    ...(overview.summary.dataflow ? [element("h2", {}, `Covers ${counted(pairs.length, "pair")}`), pairTable(pairs)] : []),
  ];
}
