// Start reveal.js on the version of the lecture that the address names.
"use strict";

const parameters = new URLSearchParams(location.search);
const links = [...document.querySelectorAll("[data-length]")];
const link = links.find(({ dataset }) => dataset.length === parameters.get("minutes")) ?? links.at(-1);
link.setAttribute("aria-current", "true");
document.getElementById("print").search = `${link.search}&print-pdf`;

for (const slide of document.querySelectorAll(".slides > section:not(.title-slide)")) {
  const minutes = Number(slide.getAttribute(`data-minutes-${link.dataset.length}`));
  slide.dataset.timing = 60 * minutes; // for the speaker view's pacing timer
  if (!minutes) slide.remove();
}

for (const derivation of document.querySelectorAll(".derivation")) {
  // Sphinx wraps the rows in an outer table of one row.
  const [, ...laterRows] = derivation.querySelector("mjx-itable:has(> :nth-child(2))")?.children ?? [];
  for (const row of laterRows) row.classList.add("fragment");
}

document.querySelectorAll(".slider input").forEach((input, sliderIndex) => {
  // reveal.js ignores the keyboard while an input has the focus, which would disable a clicker.
  input.addEventListener("pointerup", () => setTimeout(() => input.blur()));
  // The speaker's window shows a copy of the deck in a frame, and the projected deck follows it.
  if (parent !== window) {
    input.addEventListener("input", () => parent.opener?.postMessage({ sliderIndex, value: input.value }, "*"));
  }
  addEventListener("message", ({ data }) => {
    if (data?.sliderIndex !== sliderIndex) return;
    input.value = data.value;
    input.dispatchEvent(new Event("input"));
  });
});

function moveSlider(step) {
  const input = Reveal.getCurrentSlide().querySelector(".slider input");
  input?.stepUp(step);
  input?.dispatchEvent(new Event("input"));
}

// Give each slide the largest type at which it fits.
async function fitText() {
  const { classList } = document.querySelector(".reveal");
  const isTooWide = (box) => box.scrollWidth > box.clientWidth + 1;
  const isOverflowing = (content) =>
    content.scrollHeight > content.clientHeight + 1 || [...content.querySelectorAll(".text, .admonition")].some(isTooWide);
  let contents = [...document.querySelectorAll(".content")];
  classList.add("measuring");
  document.body.getBoundingClientRect(); // starts the loading of the fonts
  await document.fonts.ready;
  for (const size of [38, 35, 32, 30, 28, 26]) {
    for (const content of contents) content.style.fontSize = `${size}px`;
    contents = contents.filter(isOverflowing);
  }
  classList.remove("measuring");
}

async function startDeck() {
  await fitText();
  Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 6,
    center: false,
    hash: true,
    transition: "none",
    slideNumber: "c/t",
    controls: false,
    scrollActivationWidth: null,
    pdfSeparateFragments: false,
    pdfMaxPagesPerSlide: 1,
    defaultTiming: 0.001, // zero would turn the pacing timer off
    plugins: [RevealNotes],
  });
  Reveal.addKeyBinding({ keyCode: 40, key: "↓", description: "Move the slider left" }, () => moveSlider(-1));
  Reveal.addKeyBinding({ keyCode: 38, key: "↑", description: "Move the slider right" }, () => moveSlider(1));
  Reveal.on("pdf-ready", () => print());
}

startDeck();
