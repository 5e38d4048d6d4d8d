// Uses the page as a reader would, and leaves what it saw for reader.rs.

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
function findAll(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
function textsOf(selector, within = document) {
  return findAll(selector, within).map((node) => node.textContent);
}

/** Waits until the view has all its blocks. */
async function settled() {
  do await new Promise((resolve) => setTimeout(resolve, 5));
  while (waiting > 0);
}

/** Waits until a source file has all its rows. */
async function allRows() {
  while (findAll(".block:empty").length > 0) await settled();
}

/** @param {() => unknown} action Changes the address. */
async function navigate(action) {
  const changed = new Promise((resolve) => window.addEventListener("hashchange", resolve, { once: true }));
  action();
  await changed;
  await settled();
}

/** @param {string} selector */
function follow(selector) {
  return navigate(() => findAll(selector)[0].click());
}

/** @param {string} key */
function press(key) {
  return navigate(() => document.activeElement?.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })));
}

function panelPairs() {
  return findAll("#panel .pair").map((pair) => textsOf(".pair-head .badge, .pair-head a, .tests li", pair));
}

/** @param {Record<string, unknown>} seen */
async function mainInteraction(seen) {
  seen.heading = textsOf("h1")[0];
  seen.scores = textsOf(".score strong");
  await follow("nav [data-view=files]");
  await follow("td a[href$='Tank.java']");
  seen.line = textsOf("[data-line='2'] code")[0];
  seen.marks = textsOf(".mark");

  await follow("[data-line='2'] .chip.def");
  seen.address = location.hash;
  seen.uses = panelPairs();
  seen.flagged = findAll(".related").map((row) => `${row.dataset.line} ${textsOf(".badge", row)}`);
  seen.images = document.images.length;
  await follow("#panel .pair-head a");
  seen.defs = panelPairs();
  await press("Escape");
  seen.afterEscape = panelPairs();
  await press("n");
  seen.afterNext = findAll(".chosen")[0].dataset.line;

  searchBox.value = "VALVE";
  await navigate(() => searchBox.dispatchEvent(new Event("input")));
  seen.found = textsOf("main td a");
  await follow("main td a");
  const tabs = [];
  for (const tab of findAll("a[data-view]").slice(1)) {
    await navigate(() => tab.click());
    tabs.push(textsOf("h1")[0]);
  }
  seen.tabs = tabs;
}

/**
 * Some columns of the first table.
 * @param {number[]} columns
 */
function cellTexts(...columns) {
  return findAll("tr", findAll("tbody")[0]).map((row) => columns.map((column) => row.children[column].textContent));
}

/** @param {Record<string, unknown>} seen */
async function stateCoverage(seen) {
  seen.scores = textsOf(".score strong");
  seen.notices = findAll(".notice").length;
  seen.facts = textsOf(".top .facts > *");
  seen.testsParsedAtFirst = blocksRead.has("tests");
  seen.first = textsOf(".finding :is(.title, .facts > *, .excerpt, .step span)");
  await follow(".finding a");
  await follow(".chosen .chip");
  seen.chips = textsOf(".row .chip");
  seen.advice = textsOf("#panel .advice a");
  await follow("[data-line='2'] .chip");
  seen.byContainer = panelPairs();
  await follow("[data-line='10'] .chip");
  seen.reason = textsOf("#panel")[0]?.includes("has no taint probes");
  await press("n");
  seen.afterNext = findAll(".chosen")[0].dataset.line;
  await follow("[data-line='3'] .chip");
  seen.assertions = panelPairs();
  await follow("#panel .pair-head a");
  seen.assertionLine = textsOf(".chosen code")[0];
  seen.images = document.images.length;

  await follow("nav [data-view=files]");
  seen.files = textsOf("td:first-child a");
  await follow("nav [data-view=outputs]");
  seen.statuses = cellTexts(3).flat();
  await follow("nav [data-view=tests]");
  seen.tests = cellTexts(1, 2);
  await follow("td a[href$=beginsEmpty]");
  seen.ofOneTest = cellTexts(0, 3, 4, 5);
  await follow("nav [data-view=tests]");
  await follow(".notice a");
  seen.idle = textsOf("td a");
  await follow("td a");
  seen.ofIdleTest = cellTexts(0, 3, 4, 5);
  await follow("nav [data-view=overview]");
  await follow(".notice a");
  seen.strained = textsOf("td a");
  await follow("nav [data-view=ignored]");
  seen.ignored = textsOf("td a");
  searchBox.value = "discount";
  await navigate(() => searchBox.dispatchEvent(new Event("input")));
  seen.found = cellTexts(0).flat();
}

/** @param {Record<string, unknown>} seen */
async function adviceCoverage(seen) {
  await follow("nav [data-view=advice]");
  seen.nearest = cellTexts(1).flat();
  seen.matrix = findAll(".matrix tbody tr").map((row) => textsOf("td", row).slice(1));
  await follow(".matrix .badge");
  seen.panel = textsOf("#panel .pair > .badge");
  seen.tests = textsOf("#panel .tests li");
  seen.gutter = findAll(".row").flatMap((row) => textsOf(".signs a", row).map((sign) => `${row.dataset.line} ${sign}`));
  seen.images = document.images.length;
}

/** @param {Record<string, unknown>} seen */
async function interference(seen) {
  await follow("nav [data-view=interference]");
  seen.groups = textsOf("td .badge");
  await follow("td a[href*='view=order']");
  seen.paths = ["first", "second"].map((path) => textsOf(`.transition.${path} title`));
  seen.finals = textsOf(".final text");
  seen.joinPoints = textsOf("td a.name");
  seen.images = document.images.length;
}

/** @param {Record<string, unknown>} seen */
async function contracts(seen) {
  const marks = () => findAll(".sequence .row").map((row) => textsOf("text", row).slice(-3).join(" "));
  await follow("nav [data-view=contracts]");
  seen.states = textsOf("td .badge");
  await follow("td a[href*='view=contract']");
  seen.coverage = marks();
  await follow("td a[href*='view=violation']");
  seen.trace = marks();
  seen.message = textsOf("pre.violation")[0];
  seen.images = document.images.length;
}

/** The title, and all that is shown with its attributes. */
function shownMarkup() {
  return document.title + findAll("header, main").map((node) => node.outerHTML).join("");
}

/** Follows links from the overview, and gives the first address of each form. */
async function crawl() {
  const found = new Map([["overview", "#view=overview"]]);
  for (const address of found.values()) {
    await navigate(() => (location.hash = location.hash === address ? `${address}&again` : address));
    for (const link of findAll("a[href*='view=']")) {
      const target = link.getAttribute("href") ?? "";
      const route = new URLSearchParams(target.slice(1));
      const form = [route.get("view"), ...[...route.keys()].slice(1)].join();
      if (!found.has(form)) found.set(form, target);
    }
  }
  return [...found.values()];
}

/** @param {(seen: Record<string, unknown>) => Promise<void>} scenario */
async function drive(scenario) {
  /** @type {Record<string, unknown>} */
  const seen = {};
  await scenario(seen);
  return seen;
}
