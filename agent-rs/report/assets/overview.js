// The first view: how good the tests are, and what to do first.

const PLACES_SHOWN = 8;

/** Those that line coverage cannot give come first. @type {[analysis: Analysis, name: string, title: string, meaning: string, view: string][]} */
const HEADLINE_SCORES = [
  ["state", "all", "Outputs checked", "Field writes and results that reach an assertion", "outputs"],
  ["state", "executed", "Of those that ran", "The same, of the outputs that some test executes", "outputs"],
  ["mutation", "all", "Mutants killed", "Small faults that make a test fail", "mutants"],
  ["dataflow", "all", "Def-use pairs", "Writes whose value a test carries to each read", "variables"],
  ["advice", "all", "Advice at join points", "Places where an advice applies and a test runs it", "advice"],
  ["advice", "matched", "Advice that matches", "Advice that applies at some join point", "advice"],
  ["advice", "unbypassed", "Advice never bypassed", "Advice by a proxy that no call went past", "advice"],
  ["interference", "all", "Advice in a safe order", "Shared join points that commute or are ordered", "interference"],
  ["contracts", "all", "Contract coverage", "Parts of the sequence diagrams that happen in a test", "contracts"],
  ["lines", "all", "Lines", "Lines with code that run", "packages"],
  ["lines", "branches", "Branches", "Branches that are taken", "packages"],
];

/** @param {Summary} summary */
function scoreList(summary) {
  const items = HEADLINE_SCORES.flatMap(([analysis, name, title, meaning, view]) => {
    const score = summary[analysis]?.[name];
    const unknown = analysis === "interference" && summary.interference ? missedIn(summary.interference.decided) : 0;
    if (!score || score.denominator + unknown === 0) return [];
    const isFirstOfWhole = name === "all" && summary === overview.summary;
    const gaps = isFirstOfWhole ? (overview.gaps[analysis] ?? 0) : 0;
    const remarks = [
      unknown > 0 && linkTo({ view: "interference" }, `${numberText(unknown)} unknown`),
      gaps > 0 && linkTo({ view: "unmeasured" }, `${counted(gaps, "item")} unmeasured`),
      analysis === "mutation" && overview.isPartlyMutated && element("span", {}, "only some were judged"),
    ].filter(Boolean);
    const link = element("a", { href: addressOf({ view }), title: meaning }, title);
    const figures = [element("span", { class: "dim" }, fractionText(score)), element("strong", {}, percentText(score))];
    return element("li", { class: "score" }, link, figures, bar(score), remarks.length > 0 && element("p", { class: "facts" }, remarks));
  });
  return items.length > 0 ? element("ul", { class: "card scores" }, items) : element("p", { class: "card nothing" }, "Nothing to cover.");
}

/** The main scores in a sentence. */
function verdict() {
  const summary = overview.since?.summary ?? overview.summary;
  const clause = (/** @type {string} */ verb, /** @type {Score | undefined} */ score, /** @type {string} */ noun) =>
    score?.denominator ? [[`${verb} `, element("b", {}, percentText(score)), ` of the ${noun}`]] : [];
  const clauses = [...clause("run", summary.lines?.all, "lines"), ...clause("check", summary.state?.all, "outputs"), ...clause("kill", summary.mutation?.all, "mutants")];
  if (clauses.length < 3) clauses.push(...clause("cover", summary.dataflow?.all, "def-use pairs"));
  const joined = clauses.flatMap((words, nth) => [nth === 0 ? "" : nth === clauses.length - 1 ? " and " : ", ", ...words]);
  if (overview.since?.isIdle) return element("p", { class: "verdict" }, "No measured code has changed.");
  return clauses.length > 0 && element("p", { class: "verdict" }, overview.since ? "On the changed lines, the tests " : "The tests ", joined, ".");
}

/** What the run consisted of. */
function runFacts() {
  const { testCount, counts, summary } = overview;
  const testsWith = (/** @type {"failed" | "skipped"} */ status) => counts[status] > 0 && linkTo({ view: "tests", status }, `${numberText(counts[status])} ${status}`);
  const gaps = `${numberText(summary.unmeasured.numerator)} of ${counted(summary.unmeasured.denominator, "method")} unmeasured`;
  return element(
    "p",
    { class: "facts" },
    allModules.length > 1 && linkTo({ view: "packages" }, counted(allModules.length, "module")),
    linkTo({ view: "tests" }, counted(testCount, "test")),
    testsWith("failed"),
    testsWith("skipped"),
    counts.idle > 0 && idleTestsLink(),
    summary.unmeasured.numerator > 0 ? linkTo({ view: "unmeasured" }, gaps) : element("span", {}, gaps),
  );
}

/** Reasons to doubt the scores. */
function runNotices() {
  const { cutShort, counts, labelMemoryReached } = overview;
  const strained = `${counted(counts.strained, "test")} timed out or overflowed the stack, and state coverage may be the cause.`;
  return [
    cutShort > 0 && `${counted(cutShort, "test JVM")} ended early. Finished tests count, but the scores may be too low.`,
    counts.strained > 0 && linkTo({ view: "strained-tests" }, strained),
    labelMemoryReached && "State coverage reached state.max-label-memory and lost track of some values. Raise that setting to measure them.",
  ].map((words) => words && element("p", { class: "notice" }, "⚠ ", words));
}

function firstFindings() {
  const { first, counts, since, rules } = overview;
  const heading = element("h2", {}, "Do these first");
  if (first.length === 0) return [heading, element("p", { class: "card nothing" }, since ? "There are no findings on the changed lines." : "There are no findings.")];
  const kinds = rules.filter((rule) => rule.count > 0).map((rule) => element("li", {}, linkTo({ view: "findings", kind: rule.name }, severitySign(rule), ` ${rule.heading} `, element("b", {}, numberText(rule.count)))));
  return [
    element("div", { class: "heading" }, heading, counts.findings > first.length && linkTo({ view: "findings" }, `All ${counted(counts.findings, "finding")}`)),
    findingList(first.map(unpackFinding)),
    element("ul", { class: "kinds", "aria-label": "Findings by kind" }, kinds),
  ];
}

/** The modules, the packages or the classes with the most findings: the highest level at which there is a choice. */
function placesSection() {
  const packages = packagesOf(measuredFiles);
  /** @type {<T extends Figures>(rows: T[]) => T[]} */
  const worst = (rows) => [...rows].sort((a, b) => b.findings - a.findings).slice(0, PLACES_SHOWN);
  const [title, table] =
    allModules.length > 1 ? ["Modules", moduleTable(measuredFiles)] : packages.length > 1 ? ["Packages with the most findings", packageTable(worst(packages))] : ["Classes with the most findings", classFileTable(worst(measuredFiles))];
  return measuredFiles.length === 0 ? [] : [element("div", { class: "heading" }, element("h2", {}, title), linkTo({ view: "packages" }, "All code")), table];
}

function overviewView() {
  const { module, since, summary } = overview;
  const changed = since ? [element("h2", {}, "Changed lines"), scoreList(since.summary)] : [];
  return [
    element("div", { class: "heading top" }, element("h1", {}, module), runFacts()),
    verdict(),
    sinceNotice(),
    ...runNotices(),
    element("div", { class: "front" }, element("div", { class: "todo" }, firstFindings()), element("div", {}, changed, element("h2", {}, since ? "All lines" : "Scores"), scoreList(summary))),
    ...placesSection(),
  ];
}
