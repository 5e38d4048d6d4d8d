// Follows the address, the search box and the keyboard.

/** @typedef {Child[] | undefined} Content It is `undefined` if the view has changed the address for another. */

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));

/** @param {(name: string) => Content | Promise<Content>} render */
function byName(render) {
  return (/** @type {URLSearchParams} */ route) => render(route.get("name") ?? "");
}

/** Each with the tab that it is under, and the blocks that it reads. @type {[view: string, tab: string, blocks: string[], render: (route: URLSearchParams) => Content | Promise<Content>][]} */
const VIEWS = [
  ["overview", "overview", [], overviewView],
  ["findings", "findings", ["findings"], findingsView],
  ["finding", "findings", ["findings"], byName(findingView)],
  ["packages", "packages", [], packagesView],
  ["package", "packages", [], packageView],
  ["source", "packages", ["pairs", "outputs", "aspects"], () => []],
  ["files", "files", [], () => [element("h1", {}, "Files"), fileTable(measuredFiles)]],
  ["classes", "classes", ["pairs"], classesView],
  ["class", "classes", ["pairs"], byName(classView)],
  ["variables", "variables", ["pairs"], () => [element("h1", {}, "Variables"), variableTable(allVariables)]],
  ["variable", "variables", ["pairs", "sets", "tests"], byName(variableView)],
  ["outputs", "outputs", ["outputs", "tests"], outputsView],
  ["advice", "advice", ["aspects"], adviceView],
  ["interference", "interference", ["aspects"], interferenceView],
  ["order", "interference", ["aspects"], byName(orderView)],
  ["contracts", "contracts", ["aspects", "tests"], contractsView],
  ["contract", "contracts", ["aspects", "tests"], byName(contractView)],
  ["violation", "contracts", ["aspects", "tests"], byName(violationView)],
  ["mutants", "mutants", ["mutants", "tests", "scores"], mutantsView],
  ["tests", "tests", ["tests", "scores"], testsView],
  ["idle-tests", "tests", ["tests", "scores"], idleTestsView],
  ["strained-tests", "tests", ["tests", "scores"], strainedTestsView],
  ["test", "tests", ["tests", "scores", "findings", "outputs", "pairs", "sets", "aspects"], byName(testView)],
  ["unmeasured", "unmeasured", ["unmeasured", "outputs", "pairs"], unmeasuredView],
  ["ignored", "ignored", ["unmeasured", "outputs", "pairs", "aspects", "mutants", "tests"], ignoredView],
  ["search", "", ["unmeasured", "outputs", "pairs", "aspects", "mutants", "tests", "scores", "findings"], byName(searchView)],
];

function currentRoute() {
  return new URLSearchParams(location.hash.slice(1));
}

/** Counts the calls of `showRoute`, so that a slow view never replaces a later one. */
let turns = 0;

/** @returns {Promise<void>} */
async function showRoute() {
  const [turn, route, view] = [++turns, currentRoute(), byId("view")];
  const [viewName, tab, blocks, render] = VIEWS.find(([name]) => name === route.get("view")) ?? VIEWS[0];
  if (blocks.length > 0) await need(...blocks);
  if (turn !== turns) return;
  if (viewName === "source") {
    const show = await prepareSource(route);
    if (turn !== turns) return;
    show(view);
  } else {
    const content = await render(route);
    if (turn !== turns) return;
    if (!content) return showRoute();
    view.replaceChildren(element("div", { class: "page" }, content));
    window.scrollTo(0, 0);
  }
  // A followed link is gone from the page, and the keyboard's place with it.
  if (document.activeElement === document.body && turn > 1) view.focus({ preventScroll: true });
  if (document.activeElement !== searchBox) searchBox.value = viewName === "search" ? (route.get("name") ?? "") : "";
  for (const link of document.querySelectorAll("a[data-view]")) {
    link.setAttribute("aria-current", link.getAttribute("data-view") === tab ? "page" : "false");
  }
  document.title = `${view.querySelector("h1")?.textContent} · Pickglass`;
}

function addTabs() {
  const { summary, counts } = overview;
  const tab = (/** @type {string} */ title, count = 0, view = title.toLowerCase()) =>
    element("a", { href: addressOf({ view }), "data-view": view }, title, count > 0 && badge("neutral", numberText(count)));
  byId("tabs").append(tab("Overview"), tab("Findings", counts.findings), tab("Code", 0, "packages"), tab("Tests"));
  const lists = [
    summary.state && tab("Outputs"),
    summary.mutation && tab("Mutants"),
    summary.dataflow && tab("Pairs by class", 0, "classes"),
    summary.dataflow && tab("Pairs by variable", 0, "variables"),
    summary.advice && tab("Advice"),
    counts.sharedJoinPoints > 0 && tab("Interference"),
    summary.contracts && tab("Contracts"),
    tab("Files"),
    tab("Unmeasured", counts.unmeasured),
    tab("Ignored", counts.ignored),
  ];
  byId("lists").append(element("span", {}, "Full lists"), ...lists.flatMap((link) => link || []));
}

/**
 * Moves the keyboard to the next or the previous finding of a list.
 * @param {1 | -1} step
 */
function stepInList(step) {
  const items = [...document.querySelectorAll("main .finding")];
  const present = items.findIndex((item) => item.contains(document.activeElement));
  items[present < 0 ? 0 : present + step]?.querySelector("a")?.focus();
}

searchBox.addEventListener("input", () => {
  const address = addressOf(searchBox.value.trim() ? { view: "search", name: searchBox.value } : { view: "overview" });
  // One search is one step of the history, however many keys it took.
  if (currentRoute().get("view") === "search") location.replace(address);
  else location.hash = address;
});

byId("skip").addEventListener("click", () => byId("view").focus());

byId("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const step = ["n", "j"].includes(event.key) ? 1 : ["p", "k"].includes(event.key) ? -1 : 0;
  if (event.target === searchBox) {
    if (event.key === "Enter") byId("view").querySelector("a")?.focus();
    else if (event.key === "Escape") searchBox.blur();
    else return;
  } else if (event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement) {
    return;
  } else if (event.key === "/") {
    searchBox.select();
    searchBox.focus();
  } else if (step !== 0) {
    if (openFile?.root.isConnected) stepInFile(openFile, currentRoute(), step);
    else stepInList(step);
  } else if (event.key === "Escape" && openFile?.root.isConnected) {
    /** @type {HTMLElement | null} */ (openFile.root.querySelector(".chosen :is(.found a, .signs a, .chip)"))?.focus();
    /** @type {HTMLElement | null} */ (openFile.panel.querySelector(".close"))?.click();
  } else {
    return;
  }
  event.preventDefault();
});

byId("module").append(visible(overview.module));
addTabs();
window.addEventListener("hashchange", () => track(showRoute()));
track(showRoute());
