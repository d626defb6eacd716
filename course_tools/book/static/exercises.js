// The coding exercises: an editor for each, and one Python worker for the page.
"use strict";
{
  const RUN_TIMEOUT_SECONDS = 10;
  const PENDING_DELAY_MILLISECONDS = 200;
  // Pyodide never settles if one of its own downloads fails.
  const START_IDLE_TIMEOUT_SECONDS = 60;
  const { dataset: runtime, src: scriptUrl } = document.currentScript;
  const resolveUrl = (path) => new URL(path, scriptUrl).href;
  const CONTROLS = `<div class="controls">
    <button name="run">Run</button><button name="check" class="primary">Check</button>
    <button name="reset">Reset</button><button name="stop" hidden>Stop</button>
    <span class="done-mark" hidden>✓ Solved</span></div>
    <p class="shortcuts">Shift+Enter runs, and Ctrl+Enter (⌘+Enter) checks. To leave the editor, press Esc and then Tab.</p>
    <progress hidden aria-label="Download of Python"></progress><div role="status"></div>`;

  class PythonWorker {
    worker = new Worker(resolveUrl(`worker.js${new URL(scriptUrl).search}`), { type: "module" });
    isReady = false;
    isTerminated = false;
    downloadedFraction = 0;
    onProgress = () => {};

    constructor() {
      this.worker.onerror = () => this.terminate("Python could not be loaded. Check your connection, and try again.");
      this.worker.onmessage = ({ data }) => {
        clearTimeout(this.timer);
        if ("result" in data) return this.request.resolve(data.result);
        if ("error" in data) return this.terminate(`Python stopped: ${data.error.slice(0, 200)}. Try again.`);
        this.startTimer();
        this.downloadedFraction = Math.min(data.receivedByteCount / runtime.byteCount, 1);
        this.onProgress();
      };
      const urls = { bundleUrl: resolveUrl(runtime.bundle), libraryUrl: resolveUrl(runtime.library) };
      this.started = this.send(urls).then(() => (this.isReady = true));
      this.started.catch(() => {}); // reported when the reader runs something
    }

    startTimer() {
      const [seconds, reason] = this.isReady
        ? [RUN_TIMEOUT_SECONDS, `Stopped after ${RUN_TIMEOUT_SECONDS} seconds. Is there a loop that never ends?`]
        : [START_IDLE_TIMEOUT_SECONDS, "Python did not start. Check your connection, and try again."];
      this.timer = setTimeout(() => this.terminate(reason), 1000 * seconds);
    }

    send(message) {
      this.worker.postMessage(message);
      this.startTimer();
      return new Promise((resolve, reject) => (this.request = { resolve, reject }));
    }

    terminate(reason) {
      clearTimeout(this.timer);
      this.worker.terminate();
      this.isTerminated = true;
      this.request.reject(new Error(reason));
    }
  }

  let python;
  let runQueue = Promise.resolve();

  function getPython() {
    if (!python || python.isTerminated) python = new PythonWorker();
    return python;
  }

  function initializeExercise(exercise, createEditor) {
    const { key, starter, check } = JSON.parse(exercise.querySelector("script").textContent);
    exercise.insertAdjacentHTML("beforeend", CONTROLS);
    const select = (selector) => exercise.querySelector(selector);
    const [status, progressBar, stopButton] = ["[role=status]", "progress", "[name=stop]"].map(select);
    select(".shortcuts").id = `shortcuts-${key}`;
    let isRunning = false;
    let pendingTimer;

    function showStatus(verdict, summary, ...blocks) {
      const createElement = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
      const preformatted = blocks.filter(Boolean).map((text) => createElement("pre", text.trimEnd()));
      status.dataset.verdict = verdict;
      status.replaceChildren(createElement("p", summary), ...preformatted);
    }

    // Most runs end within the delay, and redrawing the page twice would only slow them down.
    function showPending(message) {
      clearTimeout(pendingTimer);
      status.dataset.verdict = "pending";
      pendingTimer = setTimeout(() => {
        showStatus("pending", message);
        stopButton.hidden = false;
      }, PENDING_DELAY_MILLISECONDS);
    }

    async function runCode(request) {
      const worker = getPython();
      if (!worker.isReady) {
        showPending("Loading Python. The first time on this site, it is a download of about 12 MB.");
        worker.onProgress = () => (progressBar.value = worker.downloadedFraction);
        worker.onProgress();
        progressBar.hidden = false;
        await worker.started.finally(() => (progressBar.hidden = true));
      }
      showPending("Running…");
      const { feedback, output } = await worker.send(request);
      if (!feedback) return showStatus("output", output ? "Output:" : "The code ran, and printed nothing.", output);
      const printed = output && `Output:\n${output}`;
      showStatus(feedback.passed ? "correct" : "incorrect", feedback.summary, feedback.details, printed);
      if (feedback.passed) progress.update(key, { done: true });
      select(".done-mark").hidden = !(feedback.passed || progress.get(key).done);
    }

    function queueRun(check) {
      if (isRunning) return;
      isRunning = true;
      showPending("Waiting for another exercise to finish…");
      const request = { source: editor.getCode(), check };
      runQueue = runQueue
        .then(() => runCode(request))
        .catch((error) => showStatus("incorrect", error.message))
        .finally(() => {
          clearTimeout(pendingTimer);
          if (document.activeElement === stopButton) select("[name=run]").focus();
          stopButton.hidden = true;
          isRunning = false;
        });
    }

    const getSavedCode = () => progress.get(key).code ?? starter;
    const editor = createEditor({
      code: getSavedCode(),
      label: `Your code for ${JSON.parse(check).name}`,
      descriptionId: select(".shortcuts").id,
      onRun: () => queueRun(null),
      onCheck: () => queueRun(check),
      onChange(code) {
        // Unchanged code is not stored, so that a corrected starter reaches the reader.
        if (!progress.update(key, { code: code === starter ? undefined : code })) {
          showStatus("incorrect", "This browser is not saving your code. Copy it before you leave the page.");
        }
      },
    });
    select(".highlight-python").replaceWith(editor.element);
    editor.element.addEventListener("focusin", getPython);
    // Sphinx would take "/" as its shortcut for search.
    editor.element.addEventListener("keydown", (event) => event.stopPropagation());
    select("[name=run]").onclick = () => queueRun(null);
    select("[name=check]").onclick = () => queueRun(check);
    stopButton.onclick = () => python.terminate("Stopped.");
    select("[name=reset]").onclick = () => {
      if (editor.getCode() !== starter && confirm("Replace your code with the starter code?")) editor.setCode(starter);
    };
    function showSavedState() {
      if (editor.getCode() !== getSavedCode()) editor.setCode(getSavedCode());
      select(".done-mark").hidden = !progress.get(key).done;
    }
    showSavedState();
    progress.subscribe(key, showSavedState);
  }

  function pointToNotebook(exercise, reason) {
    const note = document.createElement("p");
    note.innerHTML = `${reason}Work on this exercise in <a download>the lesson's notebook</a>, which has the same check.`;
    note.querySelector("a").href = document.querySelector(".downloads a")?.href ?? "";
    exercise.append(note);
  }

  const exercises = document.querySelectorAll(".code-exercise");
  // The editor is downloaded only if the reader scrolls near the exercises.
  const observer = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      import(resolveUrl(`${runtime.bundle}editor.js`)).then(
        ({ createEditor }) => keepRestoredPosition(() => exercises.forEach((node) => initializeExercise(node, createEditor))),
        () => exercises.forEach((node) => pointToNotebook(node, "The editor could not be loaded. ")),
      );
    },
    { rootMargin: "1000px" },
  );
  for (const exercise of exercises) {
    if (!runtime.bundle) pointToNotebook(exercise, "");
    else if (location.protocol === "file:") pointToNotebook(exercise, "The editor needs a web server. ");
    else observer.observe(exercise.closest("section"));
  }
}
