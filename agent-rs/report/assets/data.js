// The report's data, read from the blocks that html.rs embeds.

/**
 * @typedef {{numerator: number, denominator: number}} Score
 * @typedef {Record<string, Score>} Scores
 * @typedef {{id: string, name: string, summary: Scores, ignored?: string}} ClassRow
 * @typedef {ClassRow & {class: string}} VariableRow
 * @typedef {{name: string, id?: string, summary?: Scores, ignored?: string | null}} FileRow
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
 *
 * @typedef {object} Overview
 * @property {string} module
 * @property {{dataflow?: Scores, lines?: Scores, unmeasured: Score}} summary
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
 * @param {number} set
 */
function rangesOf(set) {
  const numbers = overview.sets[set] ? overview.sets[set].split(",").map(Number) : [];
  /** @type {[start: number, end: number][]} */
  const ranges = [];
  for (let index = 0, end = 0; index < numbers.length; index += 2) {
    const start = end + numbers[index];
    end = start + numbers[index + 1];
    ranges.push([start, end]);
  }
  return ranges;
}

/** @param {Pair} pair */
function hittersOf(pair) {
  return rangesOf(pair.set).flatMap(([start, end]) => Array.from({ length: end - start }, (_, index) => start + index));
}

/** @param {number} test */
function pairsCoveredBy(test) {
  const holds = overview.sets.map((_, set) => rangesOf(set).some(([start, end]) => start <= test && test < end));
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
 * Pairs that share a variable and one end.
 * @param {Pair[]} pairs
 * @param {End} end
 */
function groupByEnd(pairs, end) {
  /** @type {Map<string, Pair[]>} */
  const groups = new Map();
  for (const pair of pairs) {
    const key = `${pair.variable.id} ${pair[end]}`;
    const group = groups.get(key) ?? [];
    group.push(pair);
    groups.set(key, group);
  }
  return [...groups.values()];
}
