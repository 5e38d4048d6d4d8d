// Filters above a list. Each choice is part of the address.

/**
 * @template T
 * @typedef {object} Facet
 * @property {string} key Its name in the address.
 * @property {string} title
 * @property {(row: T) => string} of
 * @property {string[]} [values] Their order, if it is not the alphabet's.
 * @property {(value: string) => string} [text]
 */

/** @param {string} query */
function wordsOf(query) {
  return query.toLowerCase().split(/\s+/).filter(Boolean);
}

/**
 * @param {string} text
 * @param {string[]} words
 */
function holdsAll(text, words) {
  const lower = text.toLowerCase();
  return words.every((word) => lower.includes(word));
}

/**
 * @template T
 * @param {(row: T) => Place} at
 * @returns {Facet<T>[]}
 */
function placeFacets(at) {
  return [
    { key: "module", title: "Module", of: (row) => allFiles[at(row)[0]].module, text: moduleText },
    { key: "package", title: "Package", of: (row) => allFiles[at(row)[0]].package, text: packageText },
  ];
}

/**
 * A menu of the values that rows have, unless there is nothing to choose.
 * @template T
 * @param {Facet<T>} facet
 * @param {T[]} rows
 * @param {URLSearchParams} route
 * @param {() => void} update
 */
function facetMenu({ key, title, of, values, text }, rows, route, update) {
  const chosen = route.get(key);
  const found = new Set(rows.map(of));
  if (chosen === null && found.size < 2) return null;
  if (chosen !== null) found.add(chosen);
  const offered = values ? [...new Set([...values.filter((it) => found.has(it)), ...found])] : [...found].sort();
  const options = ["All", ...offered.map((value) => text?.(value) ?? value)].map((label) => element("option", {}, label));
  const menu = /** @type {HTMLSelectElement} */ (element("select", { name: key }, options));
  menu.selectedIndex = chosen === null ? 0 : offered.indexOf(chosen) + 1;
  menu.addEventListener("change", () => {
    if (menu.selectedIndex === 0) route.delete(key);
    else route.set(key, offered[menu.selectedIndex - 1]);
    update();
  });
  return element("label", {}, title, menu);
}

/**
 * @template T
 * @param {URLSearchParams} route
 * @param {string} noun
 * @param {T[]} rows
 * @param {Facet<T>[]} facets
 * @param {(row: T) => string} textOf
 * @param {(rows: T[], route: URLSearchParams) => Child | Child[]} show
 */
function filtered(route, noun, rows, facets, textOf, show) {
  const [results, count] = [element("div", {}), element("span", { class: "count", role: "status" })];
  const refresh = () => {
    const words = wordsOf(route.get("text") ?? "");
    let kept = rows;
    for (const { key, of } of facets) {
      const value = route.get(key);
      if (value !== null) kept = kept.filter((row) => of(row) === value);
    }
    if (words.length > 0) kept = kept.filter((row) => holdsAll(textOf(row), words));
    count.textContent = `${kept.length < rows.length ? `${numberText(kept.length)} of ` : ""}${counted(rows.length, noun)}`;
    results.replaceChildren(element("div", {}, show(kept, route)));
  };
  // The view is not made anew, so the keyboard stays in the control.
  const update = () => {
    history.replaceState(null, "", addressOf(Object.fromEntries(route)));
    refresh();
  };
  const box = /** @type {HTMLInputElement} */ (element("input", { type: "search", name: "text", autocomplete: "off", spellcheck: "false" }));
  box.value = route.get("text") ?? "";
  box.addEventListener("input", () => {
    if (box.value) route.set("text", box.value);
    else route.delete("text");
    update();
  });
  refresh();
  const menus = facets.map((facet) => facetMenu(facet, rows, route, update));
  return [element("div", { class: "filters", role: "group", "aria-label": "Filters" }, menus, element("label", {}, "Text", box), count), results];
}
