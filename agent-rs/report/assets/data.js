// The report's data, as src/html packs it.

/**
 * @typedef {{numerator: number, denominator: number}} Score
 * @typedef {Record<string, Score>} Scores
 * @typedef {{id: string, name: string, summary: Scores, ignored?: string}} ClassRow
 * @typedef {ClassRow & {class: string}} VariableRow
 * @typedef {[name: string, module: string, packageName: string, isMeasured: number, findings: number, gaps: number,
 *   scores: [number, number][], id: string | null, ignored: string | null]} PackedFile
 * @typedef {{name: string, module: string, package: string, isMeasured: boolean, findings: number, gaps: number,
 *   scores: Scores, id: string | null, ignored: string | null}} FileRow
 * @typedef {{id: string, analysis: string, class: string, member: string | null,
 *   at: {file: string, line: number}, reason: string, ignored?: string}} UnmeasuredRow
 * @typedef {[file: number, line: number]} Place
 * @typedef {[id: string, variable: number, kind: string, def: Place, use: Place, covered: number,
 *   predicted: number, set: number, ignored: string | null]} PackedPair
 * @typedef {{id: string, variable: VariableRow, kind: string, def: Place, use: Place,
 *   covered: boolean, predicted: boolean, set: number, ignored: string | null}} Pair
 * @typedef {"def" | "use"} End
 * @typedef {[line: number, ran: number, taken: number, missed: number]} LineMark
 * @typedef {[id: string, kind: string, name: string, at: Place, status: string, approximate: number,
 *   testCount: number, assertIn: number | null, reason: string | null, ignored: string | null]} PackedOutput
 * @typedef {{number: number, id: string, kind: string, name: string, at: Place, status: string, approximate: boolean,
 *   testCount: number, assertIn: number | null, reason: string | null, ignored: string | null}} Output
 * @typedef {[hitter: number, at: Place, approximate: number]} Check
 * @typedef {{text: string | null, marks: LineMark[], checks: [output: number, count: number, listed: Check[]][],
 *   findings: FindingDetails[], changes: [first: number, last: number][]}} FileBlock
 * @typedef {"advice" | "contracts" | "dataflow" | "interference" | "lines" | "mutation" | "state"} Analysis
 * @typedef {Partial<Record<Analysis, Scores>> & {unmeasured: Score}} Summary
 *
 * @typedef {object} Overview
 * @property {string} module
 * @property {Summary} summary
 * @property {{reference: string, commit: string, summary: Summary, isIdle: boolean} | null} since
 * @property {number} cutShort
 * @property {boolean} labelMemoryReached
 * @property {boolean} isPartlyMutated
 * @property {number} testCount
 * @property {Record<"failed" | "skipped" | "strained" | "idle" | "sharedJoinPoints" | "findings" | "unmeasured" | "ignored", number>} counts
 * @property {Record<string, number>} gaps How many items each analysis left unmeasured.
 * @property {Rule[]} rules
 * @property {PackedFinding[]} first
 * @property {PackedFile[]} files
 */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {Overview} */
const overview = JSON.parse(byId("data-overview").textContent ?? "");

/** In the order in which a file has them. @type {[name: string, title: string, analysis: Analysis][]} */
const FILE_SCORES = [
  ["outputs", "Outputs checked", "state"],
  ["pairs", "Def-use pairs", "dataflow"],
  ["mutants", "Mutants killed", "mutation"],
  ["lines", "Lines", "lines"],
  ["branches", "Branches", "lines"],
];

/** @type {FileRow[]} */
const allFiles = overview.files.map(([name, module, packageName, isMeasured, findings, gaps, fractions, id, ignored]) => {
  const scores = Object.fromEntries(fractions.map(([numerator, denominator], nth) => [FILE_SCORES[nth][0], { numerator, denominator }]));
  return { name, module, package: packageName, isMeasured: isMeasured === 1, findings, gaps, scores, id, ignored };
});

/** The other files are there to show assertions, diagrams, or advice and join points outside the measured code. */
const measuredFiles = allFiles.filter((file) => file.isMeasured);

// These are empty until a view asks for their blocks with `need`.
/** @type {ClassRow[]} */
let allClasses = [];
/** @type {VariableRow[]} */
let allVariables = [];
/** @type {Pair[]} */
let allPairs = [];
/** Tests and containers, as a gap and a length for each run. @type {string[]} */
let allSets = [];
/** @type {Output[]} */
let allOutputs = [];
/** @type {UnmeasuredRow[]} */
let allUnmeasured = [];

/** What puts each block's data in its place. @type {Record<string, (data: never) => void>} */
const LOADERS = {
  pairs(/** @type {[ClassRow[], VariableRow[], PackedPair[]]} */ [classes, variables, pairs]) {
    [allClasses, allVariables] = [classes, variables];
    allPairs = pairs.map(([id, variable, kind, def, use, covered, predicted, set, ignored]) => {
      return { id, variable: variables[variable], kind, def, use, covered: covered === 1, predicted: predicted === 1, set, ignored };
    });
  },
  sets(/** @type {string[]} */ sets) {
    allSets = sets;
  },
  outputs(/** @type {PackedOutput[]} */ outputs) {
    allOutputs = outputs.map(([id, kind, name, at, status, approximate, testCount, assertIn, reason, ignored], number) => {
      return { number, id, kind, name, at, status, approximate: approximate === 1, testCount, assertIn, reason, ignored };
    });
  },
  unmeasured(/** @type {UnmeasuredRow[]} */ items) {
    allUnmeasured = items;
  },
  aspects(/** @type {{advice: AdviceSection | null, interference: Group[] | null, contracts: ContractSection | null}} */ { advice, interference, contracts }) {
    if (advice) loadAdvice(advice);
    if (contracts) loadContracts(contracts);
    allGroups = interference ?? [];
  },
};

/**
 * The numbers of the tests and containers in a set, as half-open ranges.
 * @param {string} set
 */
function rangesOf(set) {
  const numbers = set ? set.split(",").map(Number) : [];
  /** @type {[start: number, end: number][]} */
  const ranges = [];
  for (let index = 0, end = 0; index < numbers.length; index += 2) {
    const start = end + numbers[index];
    end = start + numbers[index + 1];
    ranges.push([start, end]);
  }
  return ranges;
}

/** @param {string} set */
function numbersIn(set) {
  return rangesOf(set).flatMap(([start, end]) => Array.from({ length: end - start }, (_, index) => start + index));
}

/**
 * @param {string} set
 * @param {number} test
 */
function holdsTest(set, test) {
  return rangesOf(set).some(([start, end]) => start <= test && test < end);
}

/** @param {number} test */
function pairsCoveredBy(test) {
  const holds = allSets.map((set) => holdsTest(set, test));
  return allPairs.filter((pair) => holds[pair.set]);
}

/**
 * @param {Pair[]} pairs
 * @returns {Score}
 */
function scoreOf(pairs) {
  const required = pairs.filter((pair) => pair.predicted && pair.ignored === null);
  return { numerator: required.filter((pair) => pair.covered).length, denominator: required.length };
}

/**
 * @template T, K
 * @param {T[]} items
 * @param {(item: T) => K} keyOf
 */
function groupBy(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return groups;
}

/**
 * Pairs that share a variable and one end.
 * @param {Pair[]} pairs
 * @param {End} end
 */
function groupByEnd(pairs, end) {
  return [...groupBy(pairs, (pair) => `${pair.variable.id} ${pair[end]}`).values()];
}
