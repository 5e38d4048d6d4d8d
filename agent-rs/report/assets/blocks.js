// Reads the blocks of data that src/html embeds, each when it is first needed.

/** Every block that has been asked for. @type {Map<string, Promise<unknown>>} */
const blocksRead = new Map();

const wholePage = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));

/** How many views, or parts of one, are waiting for blocks. */
let waiting = 0;

/** @param {string} name */
async function parseBlock(name) {
  // The browser may still be reading it. Something follows every block.
  if (!byId(`data-${name}`)?.nextSibling) await wholePage;
  const { type, text } = /** @type {HTMLScriptElement} */ (byId(`data-${name}`));
  if (type === "application/json") return JSON.parse(text);
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate"))).json();
}

/**
 * @template T
 * @param {string} name
 * @param {(data: never) => T} unpack It is called once.
 */
function readBlock(name, unpack) {
  const block = blocksRead.get(name) ?? parseBlock(name).then((data) => unpack(/** @type {never} */ (data)));
  blocksRead.set(name, block);
  return /** @type {Promise<T>} */ (block);
}

/** @param {...string} names Keys of `LOADERS`. */
function need(...names) {
  return Promise.all(names.map((name) => readBlock(name, LOADERS[name])));
}

/**
 * @param {number} file
 * @returns {Promise<FileBlock>}
 */
function readFile(file) {
  /** @typedef {[FileBlock["text"], FileBlock["marks"], FileBlock["checks"], FileBlock["findings"], FileBlock["changes"]]} Packed */
  return readBlock(`file-${file}`, (/** @type {Packed} */ [text, marks, checks, findings, changes]) => ({ text, marks, checks, findings, changes }));
}

/**
 * Finishes a part of the view once a file's block has been read.
 * @param {number} file
 * @param {(block: FileBlock) => void} finish
 */
function withFile(file, finish) {
  track(readFile(file).then(finish));
}

/**
 * Marks the view as busy until some work is done, and says so if it fails.
 * @param {Promise<void>} work
 */
function track(work) {
  const view = byId("view");
  const count = (/** @type {number} */ change) => view.setAttribute("aria-busy", String((waiting += change) > 0));
  const fail = (/** @type {unknown} */ error) => {
    const advice = "This file may have been cut short or changed after it was written. The same results are in report.json.";
    view.replaceChildren(element("div", { class: "page", role: "alert" }, element("h1", {}, "This view cannot be shown"), element("p", {}, advice), element("p", { class: "dim" }, String(error))));
    reportError(error);
  };
  count(1);
  work.catch(fail).finally(() => count(-1));
}
