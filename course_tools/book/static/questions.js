// The concept questions. Their feedback is copied from the answer that the page already holds.
"use strict";

// Read a number as people type it, or throw an error that says how to.
function parseNumber(response) {
  // Normalisation alone would turn 1½ into 11/2, and 2² into 22.
  const text = response.replace(/(?<=\d)\p{No}/u, "?").normalize("NFKC").trim().replace(/[−–]/g, "-").replace(/^([+-])\s+/, "$1");
  const [numerator, denominator, ...rest] = text.split(/[/⁄]/);
  if (denominator !== undefined && !rest.length) return parseNumber(numerator) / parseNumber(denominator);
  if (text.endsWith("%")) return parseNumber(text.slice(0, -1)) / 100;
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text)) {
    throw new Error(`${text} is ambiguous. Type ${text.replace(",", "")} or ${text.replace(",", ".")}.`);
  }
  const hasThousands = /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text);
  const plain = (hasThousands ? text.replaceAll(",", "") : text.replace(",", ".")).replace(/ (?=\d{3}\b)/g, "");
  if (!/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(plain)) throw new Error("Type a number, such as 0.25, -3 or 2/7.");
  return Number(plain);
}

// Each judge returns whether the response is correct, and the nodes that explain why.
function judgeChoice(form) {
  const index = form.elements.response.value;
  if (!index) throw new Error("Choose an option first.");
  const explanation = form.querySelectorAll(".explanation")[index];
  return [explanation.classList.contains("correct"), explanation.children];
}

function judgeNumber(form) {
  const { value, dataset } = form.elements.response;
  const response = parseNumber(value);
  // The margin excludes a response that is exactly one unit out, despite rounding error.
  const isNear = (target) => Math.abs(response - target) < 0.999 * dataset.tolerance;
  const createParagraph = (innerHTML) => Object.assign(document.createElement("p"), { innerHTML });
  if (isNear(dataset.answer)) {
    return [true, [createParagraph("<strong>Correct.</strong>"), ...form.querySelector(".explanation").children]];
  }
  const mistake = [...form.querySelectorAll("[data-mistake]")].find((node) => isNear(node.dataset.mistake));
  const isClose = Math.abs(response - dataset.answer) < 0.03 * Math.abs(dataset.answer) && dataset.tolerance < 0.5;
  const advice = isClose ? "That is close. Keep more digits until the last step." : "Check your working, or unfold the answer.";
  return [false, [createParagraph("<strong>Not yet.</strong>"), ...(mistake?.children ?? [createParagraph(advice)])]];
}

for (const question of document.querySelectorAll(".concept-question")) {
  const { key } = question.querySelector("form").dataset;
  const variants = [...question.querySelectorAll("script")].map((script) => script.textContent);
  const doneMark = Object.assign(document.createElement("span"), { className: "done-mark", textContent: "✓ Solved" });
  question.querySelector(".admonition-title").append(doneMark);
  const showSavedState = () => (doneMark.hidden = !progress.get(key).done);
  const enableButtons = () => question.querySelectorAll("button").forEach((button) => (button.disabled = false));
  if (variants.length) variants.push(question.querySelector("form").outerHTML);

  question.addEventListener("submit", (event) => {
    event.preventDefault();
    const form = event.target;
    const status = form.querySelector("[role=status]");
    try {
      const [isCorrect, nodes] = (form.querySelector("[data-answer]") ? judgeNumber : judgeChoice)(form);
      status.dataset.verdict = isCorrect ? "correct" : "incorrect";
      status.replaceChildren(...[...nodes].map((node) => node.cloneNode(true)));
      if (isCorrect) progress.update(key, { done: true });
      showSavedState();
      makeScrollersFocusable();
    } catch (error) {
      status.dataset.verdict = "invalid";
      status.textContent = error.message;
    }
  });
  // Feedback on an earlier response would appear to judge the new one.
  question.addEventListener("input", () => question.querySelector("[role=status]").replaceChildren());
  question.addEventListener("click", (event) => {
    if (event.target.name !== "next") return;
    variants.push(variants.shift());
    question.querySelector("form").outerHTML = variants.at(-1);
    enableButtons();
    makeScrollersFocusable();
    question.querySelector("input").focus();
  });
  enableButtons();
  showSavedState();
  progress.subscribe(key, showSavedState);
}
