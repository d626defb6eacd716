// The reader's code and solved exercises, kept in localStorage, and their display on the map.
"use strict";

const progress = (() => {
  // One host can serve several courses. Each exercise has its own item, so tabs do not conflict.
  const prefix = `progress:${new URL("..", document.currentScript.src).pathname}:`;
  function get(key) {
    try {
      return JSON.parse(localStorage.getItem(prefix + key)) ?? {};
    } catch {
      return {}; // the browser blocks storage, and practice must still work
    }
  }
  return {
    get,
    getAll() {
      const names = Object.keys(localStorage).filter((name) => name.startsWith(prefix));
      return Object.fromEntries(names.sort().map((name) => name.slice(prefix.length)).map((key) => [key, get(key)]));
    },
    // Return false if the storage is full or blocked.
    update(key, fields) {
      try {
        localStorage.setItem(prefix + key, JSON.stringify({ ...get(key), ...fields }));
        return true;
      } catch {
        return false;
      }
    },
    // Call `listener` when another tab may have changed the items whose keys start with `key`.
    subscribe(key, listener) {
      addEventListener("storage", (event) => (event.key ?? prefix + key).startsWith(prefix + key) && listener());
      addEventListener("pageshow", (event) => event.persisted && listener());
    },
  };
})();

for (const panel of document.querySelectorAll(".progress-panel")) {
  const FILE_TYPE = "lectures-lib progress";
  const FILE_VERSION = 1;
  const MAX_FILE_BYTES = 5_000_000; // about the capacity of localStorage
  const status = panel.querySelector("[role=status]");
  const fileInput = panel.querySelector("input");

  function showProgress() {
    let doneTotal = 0;
    let total = 0;
    for (const counter of document.querySelectorAll(".course-map [data-keys]")) {
      const keys = counter.dataset.keys.split(" ");
      const doneCount = keys.filter((key) => progress.get(key).done).length;
      counter.textContent = doneCount ? `${doneCount}/${keys.length} solved` : "";
      counter.closest("li").style.setProperty("--done", `${(100 * doneCount) / keys.length}%`);
      doneTotal += doneCount;
      total += keys.length;
    }
    panel.querySelector(".total").textContent = `You have solved ${doneTotal} of ${total} questions and coding exercises.`;
  }

  function exportProgress() {
    const text = JSON.stringify({ type: FILE_TYPE, version: FILE_VERSION, items: progress.getAll() }, null, 1);
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    Object.assign(document.createElement("a"), { href, download: "course-progress.json" }).click();
  }

  async function readItems(file) {
    if (file.size > MAX_FILE_BYTES) throw new Error(`it is larger than ${MAX_FILE_BYTES / 1e6} MB`);
    const { type, version, items } = (await new Response(file).json().catch(() => null)) ?? {};
    if (type !== FILE_TYPE) throw new Error("it is not the UTF-8 JSON file that Export writes, or it is incomplete");
    if (version !== FILE_VERSION) throw new Error(`it has version ${JSON.stringify(version)}, and this site reads version ${FILE_VERSION}`);
    if (items?.constructor !== Object) throw new Error("it has no items");
    for (const [key, item] of Object.entries(items)) {
      const isValid = item?.constructor === Object && typeof (item.code ?? "") === "string" && typeof (item.done ?? true) === "boolean";
      if (!isValid) throw new Error(`its item ${key.slice(0, 80)} is malformed`);
    }
    return Object.entries(items);
  }

  async function importProgress(file) {
    const items = await readItems(file);
    const conflicts = items.filter(([key, { code }]) => code && (progress.get(key).code ?? code) !== code);
    const question = `This browser has different code for ${conflicts.length} exercise(s). Replace it with the file's? Cancel keeps this browser's code, and imports the rest.`;
    const prefersFile = conflicts.length > 0 && confirm(question);
    for (const [key, item] of items) {
      const saved = progress.get(key);
      const code = prefersFile ? (item.code ?? saved.code) : (saved.code ?? item.code);
      if (!progress.update(key, { code, done: saved.done || item.done })) throw new Error("the browser's storage is full");
    }
    return items.length;
  }

  panel.querySelector("[name=export]").onclick = exportProgress;
  panel.querySelector("[name=import]").onclick = () => fileInput.click();
  fileInput.onchange = async () => {
    const [file] = fileInput.files;
    status.textContent = await importProgress(file).then(
      (count) => `Imported ${count} item(s) from ${file.name}.`,
      (error) => `Could not import ${file.name}: ${error.message}.`,
    );
    fileInput.value = "";
    showProgress();
  };
  panel.querySelectorAll("button").forEach((button) => (button.disabled = false));
  showProgress();
  progress.subscribe("", showProgress);
}
