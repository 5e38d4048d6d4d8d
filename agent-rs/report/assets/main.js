// Follows the address, the search box and the keyboard.

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));

/** @type {[view: string, render: (name: string) => Child[]][]} */
const VIEWS = [
  ["overview", overviewView],
  ["classes", () => [element("h1", {}, "Classes"), classTable(overview.classes)]],
  ["class", classView],
  ["variables", () => [element("h1", {}, "Variables"), variableTable(overview.variables)]],
  ["variable", variableView],
  ["files", () => [element("h1", {}, "Files"), fileTable(measuredFiles)]],
  ["outputs", outputsView],
  ["advice", adviceView],
  ["interference", interferenceView],
  ["order", orderView],
  ["contracts", contractsView],
  ["contract", contractView],
  ["violation", violationView],
  ["mutants", mutantsView],
  ["tests", testsView],
  ["idle-tests", idleTestsView],
  ["strained-tests", strainedTestsView],
  ["test", testView],
  ["unmeasured", unmeasuredView],
  ["ignored", ignoredView],
  ["search", searchView],
];

/** The tab under which a view with no tab of its own belongs. */
const PARENT_TABS = new Map([["class", "classes"], ["variable", "variables"], ["order", "interference"], ["contract", "contracts"], ["violation", "contracts"], ["source", "files"], ["test", "tests"], ["idle-tests", "tests"], ["strained-tests", "tests"]]);

function currentRoute() {
  return new URLSearchParams(location.hash.slice(1));
}

function showRoute() {
  const route = currentRoute();
  const [viewName, name] = [route.get("view") ?? "overview", route.get("name") ?? ""];
  const view = byId("view");
  if (viewName === "source") {
    showSource(view, route);
  } else {
    const content = (new Map(VIEWS).get(viewName) ?? overviewView)(name);
    view.replaceChildren(element("div", { class: "page" }, content));
    window.scrollTo(0, 0);
  }
  // A followed link is gone from the page, and the keyboard's place with it.
  if (document.activeElement === document.body) view.focus({ preventScroll: true });
  if (document.activeElement !== searchBox) searchBox.value = viewName === "search" ? name : "";
  for (const tab of byId("tabs").querySelectorAll("a")) {
    tab.setAttribute("aria-current", tab.dataset.view === (PARENT_TABS.get(viewName) ?? viewName) ? "page" : "false");
  }
  document.title = `${view.querySelector("h1")?.textContent} · Pickglass`;
}

function addTabs() {
  const ignored = Object.values(ignoredItems()).reduce((sum, items) => sum + items.length, 0);
  const titles = ["Overview", ...(overview.summary.dataflow ? ["Classes", "Variables"] : []), ...(overview.state ? ["Outputs"] : []), ...(overview.advice ? ["Advice"] : []), ...(allGroups.length > 0 ? ["Interference"] : []), ...(overview.contracts ? ["Contracts"] : []), ...(overview.mutation ? ["Mutants"] : []), "Files", "Tests", "Unmeasured", "Ignored"];
  for (const title of titles) {
    const count = { Unmeasured: overview.unmeasured.length, Ignored: ignored }[title];
    const view = title.toLowerCase();
    const tab = linkTo({ view }, title, count ? badge("neutral", numberText(count)) : null);
    tab.dataset.view = view;
    byId("tabs").append(tab);
  }
}

searchBox.addEventListener("input", () => {
  const address = addressOf(searchBox.value.trim() ? { view: "search", name: searchBox.value } : { view: "overview" });
  // One search is one step of the history, however many keys it took.
  if (currentRoute().get("view") === "search") location.replace(address);
  else location.hash = address;
});

byId("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const route = currentRoute();
  if (event.target === searchBox) {
    if (event.key === "Enter") byId("view").querySelector("a")?.focus();
    else if (event.key === "Escape") searchBox.blur();
    else return;
  } else if (event.key === "/") {
    searchBox.select();
    searchBox.focus();
  } else if (route.get("view") === "source" && (event.key === "n" || event.key === "p")) {
    stepToMiss(route, event.key === "n" ? 1 : -1);
  } else if (event.key === "Escape" && openFile?.root.isConnected) {
    /** @type {HTMLElement | null} */ (openFile.root.querySelector(".chosen .chip"))?.focus();
    /** @type {HTMLElement | null} */ (openFile.panel.querySelector(".close"))?.click();
  } else {
    return;
  }
  event.preventDefault();
});

byId("module").textContent = overview.module;
addTabs();
window.addEventListener("hashchange", showRoute);
showRoute();
