// The tests, each known by its number.

/**
 * @typedef {[name: string, module: string, invocations: string[]]} TestMethod
 * @typedef {{methods: TestMethod[], flags: string, containers: {kind: string, name: string}[], idle: number[], strained: [number, string][]}} TestData
 * @typedef {[checked: number[], unchecked: number[], unmeasured: number[], approximate: number[], assertions: [at: Place, outputs: number[]][]]} TestResult
 */

/** As in src/html/state.rs. */
const RESULTS_IN_BLOCK = 256;
const OUTCOMES = ["passed", "failed", "skipped"];

/** @type {TestData} */
let testData = { methods: [], flags: "", containers: [], idle: [], strained: [] };
/** The number of each test's method, and of each method's first test. */
let [methodOfTest, firstOfMethod] = [new Uint32Array(), new Uint32Array()];
/** @type {Set<number>} */
let idleTests = new Set();
/** @type {Map<number, string>} */
let strainedTests = new Map();
/** @type {[resultOfTest: number[], scores: [number, number][]]} */
let testScores = [[], []];

LOADERS.tests = (/** @type {TestData} */ data) => {
  [testData, idleTests, strainedTests] = [data, new Set(data.idle), new Map(data.strained)];
  [methodOfTest, firstOfMethod] = [new Uint32Array(overview.testCount), new Uint32Array(data.methods.length)];
  let next = 0;
  data.methods.forEach(([, , invocations], method) => {
    firstOfMethod[method] = next;
    methodOfTest.fill(method, next, (next += invocations.length));
  });
};

LOADERS.scores = (/** @type {typeof testScores} */ data) => {
  testScores = data;
};

/** @param {number} test */
function testName(test) {
  const method = methodOfTest[test];
  const [name, , invocations] = testData.methods[method];
  return name + invocations[test - firstOfMethod[method]];
}

/** @param {number} test */
function testModule(test) {
  return testData.methods[methodOfTest[test]][1];
}

/** @param {number} test */
function outcomeOf(test) {
  return OUTCOMES[Number(testData.flags[test]) >> 1];
}

/** @param {number} test */
function isShared(test) {
  return Number(testData.flags[test]) % 2 === 1;
}

/** @param {number} test */
function testScore(test) {
  const [numerator, denominator] = testScores[1][testScores[0][test]];
  return { numerator, denominator };
}

/** @param {number} test */
async function resultOf(test) {
  const number = testScores[0][test];
  const results = await readBlock(`results-${Math.floor(number / RESULTS_IN_BLOCK)}`, (/** @type {TestResult[]} */ data) => data);
  return results[number % RESULTS_IN_BLOCK];
}

function allTests() {
  return Array.from(methodOfTest.keys());
}

/** @param {string[]} words */
function testsNamed(words) {
  return allTests().filter((test) => holdsAll(testName(test), words));
}
