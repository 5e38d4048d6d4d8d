// The report's data, read from the blocks that src/html embeds.

/**
 * @typedef {{numerator: number, denominator: number}} Score
 * @typedef {Record<string, Score>} Scores
 * @typedef {{id: string, name: string, summary: Scores, ignored?: string}} ClassRow
 * @typedef {ClassRow & {class: string}} VariableRow
 * @typedef {{name: string, id?: string, summary?: Scores, ignored?: string | null, ofTests?: boolean}} FileRow
 * @typedef {{id: string, analysis: string, class: string, member: string | null,
 *   at: {file: string, line: number}, reason: string, ignored?: string}} UnmeasuredRow
 * @typedef {[file: number, line: number]} Place
 * @typedef {[id: string, variable: number, kind: string, def: Place, use: Place, covered: number,
 *   predicted: number, set: number, ignored: string | null]} PackedPair
 * @typedef {{id: string, variable: VariableRow, kind: string, def: Place, use: Place,
 *   covered: boolean, predicted: boolean, set: number, ignored: string | null}} Pair
 * @typedef {"def" | "use"} End
 * @typedef {[name: string, outcome: string, shared: boolean]} TestRow
 * @typedef {[line: number, ran: number, taken: number, missed: number]} LineMark
 * @typedef {[id: string, kind: string, name: string, at: Place, status: string, approximate: number,
 *   testCount: number, assertIn: number | null, reason: string | null, ignored: string | null]} PackedOutput
 * @typedef {{number: number, id: string, kind: string, name: string, at: Place, status: string, approximate: boolean,
 *   testCount: number, assertIn: number | null, reason: string | null, ignored: string | null}} Output
 * @typedef {[hitter: number, at: Place, approximate: number]} Check
 * @typedef {[score: Score, checked: number[], unchecked: number[], unmeasured: number[], approximate: number[],
 *   assertions: [at: Place, outputs: number[]][]]} TestResult
 *
 * @typedef {object} StateOverview
 * @property {PackedOutput[]} outputs
 * @property {[output: number, assertIn: string | null][]} first The most useful unchecked outputs.
 * @property {number[]} idleTests Those that check no output, the most telling first.
 * @property {[test: number, strain: string][]} strained
 * @property {boolean} labelMemoryReached
 *
 * @typedef {object} Overview
 * @property {string} module
 * @property {{advice?: Scores, contracts?: Scores, dataflow?: Scores, interference?: Scores, lines?: Scores, mutation?: Scores, state?: Scores, unmeasured: Score}} summary
 * @property {number} cutShort
 * @property {number} testCount
 * @property {{kind: string, name: string}[]} containers Numbered after the tests.
 * @property {UnmeasuredRow[]} unmeasured
 * @property {ClassRow[]} classes
 * @property {VariableRow[]} variables
 * @property {FileRow[]} files
 * @property {PackedPair[]} pairs
 * @property {string[]} sets Tests and containers, as a gap and a length for each run.
 * @property {[id: string, bothRan: boolean][]} first The most useful misses.
 * @property {StateOverview} [state]
 * @property {AdviceOverview} [advice]
 * @property {Group[]} [interference]
 * @property {{contracts: Contract[], violations: Violation[]}} [contracts]
 * @property {MutationOverview} [mutation]
 */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} name */
function readBlock(name) {
  return JSON.parse(byId(`data-${name}`).textContent ?? "");
}

/** @type {Overview} */
const overview = readBlock("overview");

/** @type {Pair[]} */
const allPairs = overview.pairs.map(([id, variable, kind, def, use, covered, predicted, set, ignored]) => ({
  id,
  variable: overview.variables[variable],
  kind,
  def,
  use,
  covered: covered === 1,
  predicted: predicted === 1,
  set,
  ignored,
}));

/** @type {Output[]} */
const allOutputs = (overview.state?.outputs ?? []).map(([id, kind, name, at, status, approximate, testCount, assertIn, reason, ignored], number) => ({
  number,
  id,
  kind,
  name,
  at,
  status,
  approximate: approximate === 1,
  testCount,
  assertIn,
  reason,
  ignored,
}));

const idleTests = new Set(overview.state?.idleTests);
const strainedTests = new Map(overview.state?.strained);

/** The other files are there to show assertions, or advice and join points outside the measured code. */
const measuredFiles = overview.files.filter((file) => !file.ofTests);

/** @type {[count: number, listed: Check[]][] | undefined} */
let parsedChecks;

/**
 * @param {Output} output
 * @returns {[count: number, listed: Check[]]}
 */
function checksOf(output) {
  return (parsedChecks ??= readBlock("checks"))[output.number];
}

/** @type {[resultOfTest: number[], results: TestResult[]] | undefined} */
let parsedResults;

/**
 * @param {number} test
 * @returns {TestResult}
 */
function resultOf(test) {
  const [resultOfTest, results] = (parsedResults ??= readBlock("results"));
  return results[resultOfTest[test]];
}

/** @type {TestRow[] | undefined} */
let parsedTests;

/** @returns {TestRow[]} */
function allTests() {
  return (parsedTests ??= readBlock("tests"));
}

/**
 * @param {number} file
 * @returns {[text: string | null, marks: LineMark[]]}
 */
function readSource(file) {
  return readBlock(`file-${file}`);
}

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
  const holds = overview.sets.map((set) => holdsTest(set, test));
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
