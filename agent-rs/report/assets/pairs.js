// Showing def-use pairs: a def with its uses, or a use with its defs.

const TESTS_AT_FIRST = 5;

/** @type {Record<string, string>} */
const KIND_MEANINGS = {
  class: "A class writes, and a class reads",
  observation: "A class writes, and an aspect reads",
  activation: "An aspect writes, and a class reads",
  aspect: "An aspect writes, and the same aspect reads",
  "multi-aspect": "An aspect writes, and another aspect reads",
};

/**
 * @param {End} end
 * @returns {End}
 */
function otherEnd(end) {
  return end === "def" ? "use" : "def";
}

/** @param {Pair} pair */
function toneOf(pair) {
  return pair.ignored !== null ? "neutral" : pair.covered ? "good" : "bad";
}

/** @param {Pair} pair */
function statusBadge(pair) {
  return badge(toneOf(pair), pair.covered ? "✓ covered" : "✗ missed");
}

/** @param {number} hitter */
function hitterItem(hitter) {
  if (hitter < overview.testCount) {
    const [outcome, shared] = [outcomeOf(hitter), isShared(hitter)];
    return element("li", {}, testLink(hitter), outcome === "failed" && badge("bad", "failed"), shared && badge("neutral", "shared"));
  }
  const { kind, name } = testData.containers[hitter - overview.testCount];
  const what = { initializer: `the initialiser of ${name}`, "test-class": `set-up or tear-down of ${name}` }[kind];
  return element("li", { class: "dim" }, what ?? "code outside any test");
}

/**
 * One end of a pair, with its status and its tests.
 * @param {Pair} pair
 * @param {End} end
 */
function pairItem(pair, end) {
  const hitters = numbersIn(allSets[pair.set]);
  const tests = element("ul", { class: "tests", "aria-label": "Covered by" });
  return element(
    "li",
    { class: `pair ${toneOf(pair)}` },
    element(
      "div",
      { class: "pair-head" },
      statusBadge(pair),
      linkTo(endRoute(pair, end), placeText(pair[end])),
      element("span", { class: "dim", title: KIND_MEANINGS[pair.kind] }, pair.kind),
    ),
    codeAt(pair[end]),
    !pair.predicted && element("p", { class: "dim" }, "Unpredicted: it ran, though the analysis did not foresee it. It is outside the scores."),
    pair.ignored !== null && element("p", { class: "dim" }, `Ignored: ${pair.ignored}`),
    hitters.length > 0 && [tests, fillInBatches(tests, hitters, hitterItem, TESTS_AT_FIRST)],
    element("div", {}, idText(pair.id)),
  );
}

/**
 * The far ends of pairs that share `end`, the missed ones first.
 * @param {Pair[]} pairs
 * @param {End} end
 */
function farEnds(pairs, end) {
  const list = element("ul", { class: "pairs" });
  const ordered = [...pairs].sort((a, b) => Number(toneOf(b) === "bad") - Number(toneOf(a) === "bad"));
  return [list, fillInBatches(list, ordered, (pair) => pairItem(pair, otherEnd(end)), 50)];
}

/**
 * @param {Pair[]} pairs
 * @param {End} end
 */
function coverageText(pairs, end) {
  const { numerator, denominator } = scoreOf(pairs);
  const outside = pairs.length - denominator;
  return `${numerator} of ${counted(denominator, otherEnd(end))} covered${outside ? `, ${outside} outside the scores` : ""}`;
}

/** @param {Pair[]} pairs */
function pairTable(pairs) {
  return dataTable(
    [
      { title: "Variable", cell: (pair) => variableLink(pair.variable), order: (pair) => pair.variable.name },
      { title: "Def", cell: (pair) => linkTo(endRoute(pair, "def"), placeText(pair.def)) },
      { title: "Use", cell: (pair) => linkTo(endRoute(pair, "use"), placeText(pair.use)) },
      { title: "Kind", cell: (pair) => pair.kind, order: (pair) => pair.kind },
      {
        title: "Status",
        cell: (pair) => [statusBadge(pair), pair.ignored !== null && element("span", {}, ` Ignored: ${pair.ignored}`)],
        order: (pair) => Number(pair.covered),
      },
      { title: "Id", cell: (pair) => idText(pair.id) },
    ],
    pairs,
  );
}

/** @param {VariableRow} variable */
function variableLink(variable) {
  return linkTo({ view: "variable", name: variable.name }, qualified(variable.name, ".", 2));
}

/** @param {string} name */
function variableView(name) {
  const variable = allVariables.find((candidate) => candidate.name === name);
  if (!variable) return notFound(name);
  const defs = element("div", {});
  const groups = groupByEnd(allPairs.filter((pair) => pair.variable === variable), "def");
  const more = fillInBatches(defs, groups, defCard, 20);
  return [
    element("h1", {}, qualified(name, ".", 2)),
    element("p", { class: "lead" }, meter(variable.summary.all), linkTo({ view: "class", name: variable.class }, "All variables of its class"), idText(variable.id)),
    defs,
    more,
  ];
}

/** @param {Pair[]} pairs */
function defCard(pairs) {
  const [first] = pairs;
  const title = element("h2", {}, "Def at ", linkTo(endRoute(first, "def"), placeText(first.def)));
  const head = element("div", {}, title, codeAt(first.def), element("p", { class: "dim" }, coverageText(pairs, "def")));
  return element("section", { class: "card def-card" }, head, element("div", {}, farEnds(pairs, "def")));
}

/** @param {string} name */
function notFound(name) {
  return [element("h1", {}, "Not in this report"), element("p", { class: "lead" }, `This report has nothing named ${name}.`)];
}
