// The first view: the scores, and what to look at first.

/**
 * @param {string} title
 * @param {Score} score
 * @param {string} analysis
 */
function scoreCard(title, score, analysis) {
  const verb = { state: "checked", interference: "commute or are ordered", mutation: "killed" }[analysis] ?? "covered";
  const unmeasured = overview.unmeasured.filter((item) => item.analysis === analysis).length;
  const unknown = analysis === "interference" ? missedIn(overview.summary.interference?.decided ?? score) : 0;
  const detail = score.denominator ? `${numberText(score.numerator)} of ${numberText(score.denominator)} ${verb}` : "nothing to cover";
  return element(
    "div",
    { class: "card score" },
    element("h2", {}, title),
    element("strong", {}, percentText(score)),
    bar(score),
    element("p", { class: "dim" }, detail, unknown > 0 && [", ", linkTo({ view: "interference" }, `${numberText(unknown)} unknown`)], unmeasured > 0 && [", ", linkTo({ view: "unmeasured" }, `${counted(unmeasured, "item")} unmeasured`)]),
  );
}

/** @param {StateOverview} state */
function stateNotices(state) {
  const strained = `${counted(strainedTests.size, "test")} timed out or overflowed the stack, and state coverage may be the cause.`;
  return [
    strainedTests.size > 0 && element("p", { class: "notice" }, "⚠ ", linkTo({ view: "strained-tests" }, strained)),
    state.labelMemoryReached &&
      element("p", { class: "notice" }, "⚠ State coverage reached state.max-label-memory and lost track of some values. Raise that setting to measure them."),
    idleTestsNotice(),
  ];
}

/** @param {StateOverview} state */
function firstOutputs(state) {
  const rows = state.first.map(([number, test]) => ({ output: allOutputs[number], test }));
  if (rows.length === 0) return [];
  return [
    element("h2", {}, "Unchecked outputs to look at first"),
    element("p", { class: "lead" }, "Tests run these statements, but the values could be wrong with no assertion noticing."),
    dataTable(
      [
        { title: "Output", cell: ({ output }) => outputLink(output) },
        { title: "Statement", cell: ({ output }) => [linkTo(outputRoute(output), placeText(output.at)), codeAt(output.at)] },
        { title: "Tests", cell: ({ output }) => numberText(output.testCount), numeric: true },
        { title: "Add an assertion to", cell: ({ test }) => (test === null ? "any test" : namedTestLink(test)) },
      ],
      rows,
    ),
  ];
}

function overviewView() {
  const { advice, contracts, dataflow, interference, lines, mutation, state, unmeasured } = overview.summary;
  const first = overview.first.map(([id, bothRan]) => ({ pair: /** @type {Pair} */ (allPairs.find((pair) => pair.id === id)), bothRan }));
  const endCell = (/** @type {Pair} */ pair, /** @type {End} */ end) => [linkTo(endRoute(pair, end), placeText(pair[end])), codeAt(pair[end])];
  const gaps = `${numberText(unmeasured.numerator)} of ${counted(unmeasured.denominator, "method")} unmeasured`;
  return [
    element("h1", {}, overview.module),
    element("p", { class: "lead" }, `${counted(overview.testCount, "test")} · ${gaps}`),
    overview.cutShort > 0 &&
      element("p", { class: "notice" }, `⚠ ${counted(overview.cutShort, "test JVM")} ended early. Finished tests count, but the scores may be too low.`),
    ...(overview.state ? stateNotices(overview.state) : []),
    element(
      "div",
      { class: "scores" },
      dataflow && scoreCard("Def-use pairs", dataflow.all, "dataflow"),
      state && [scoreCard("All outputs", state.all, "state"), scoreCard("Executed outputs", state.executed, "state")],
      advice && scoreCard("Advice at join points", advice.all, "advice"),
      interference && allGroups.length > 0 && scoreCard("Shared join points", interference.all, "interference"),
      contracts && scoreCard("Contracts", contracts.all, "contracts"),
      mutation && scoreCard("Mutants", mutation.all, "mutation"),
      lines && [scoreCard("Lines", lines.all, "lines"), scoreCard("Branches", lines.branches, "lines")],
    ),
    ...contractFaults(),
    ...adviceFaults(),
    ...undeclaredInterference(),
    ...(overview.state ? firstOutputs(overview.state) : []),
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
      : [element("h2", {}, "Files"), fileTable(measuredFiles)]),
  ];
}
