// The scroll position, links into collapsed sections, and printing.
"use strict";

const listDetails = () => [...document.querySelectorAll("article details")];

// Heights change until every section is laid out, so `scroll` is repeated until then, or until input.
let pinnedScroll;
function pinScroll(scroll) {
  pinnedScroll = scroll;
  scroll();
}
for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, () => (pinnedScroll = null), true);

// Expand the link's target if it is an optional section, and every collapsed element that contains it.
function revealFragment() {
  const target = document.querySelector(":target") ?? document.getElementById(location.hash.slice(1));
  if (!target) return;
  const section = target.closest("section.optional");
  for (const details of listDetails()) {
    if (details.contains(target) || details === section?.querySelector("details")) details.open = true;
  }
  pinScroll(() => target.scrollIntoView());
}

// A browser restores the scroll position, but not the expanded sections that it depends on.
const VIEW_KEY = `view:${location.pathname}`;

function saveView() {
  const view = { hash: location.hash, scrollY, isOpen: listDetails().map((details) => details.open) };
  sessionStorage.setItem(VIEW_KEY, JSON.stringify(view));
}

let restored = {};

function restoreView() {
  const isReturning = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  const view = isReturning && JSON.parse(sessionStorage.getItem(VIEW_KEY));
  if (view?.hash !== location.hash) return revealFragment();
  listDetails().forEach((details, index) => (details.open = view.isOpen[index] ?? details.open));
  scrollTo(0, view.scrollY);
  restored = { expected: view.scrollY, actual: scrollY };
}

// The saved position was measured with the editors in place, so apply it again once they are.
function keepRestoredPosition(changeLayout) {
  const isUnmoved = scrollY === restored.actual;
  changeLayout();
  if (isUnmoved) scrollTo(0, restored.expected);
}

// Sections outside the viewport skip layout at first. Lay them out one at a time, so that later
// links and scrolling have true heights, and keep the text in view still.
async function completeLayout() {
  for (const section of document.querySelectorAll("article > section > section")) {
    await new Promise((resolve) => setTimeout(resolve));
    const { bottom } = section.getBoundingClientRect();
    section.classList.add("laid-out");
    const shift = section.getBoundingClientRect().bottom - bottom;
    if (pinnedScroll) pinnedScroll();
    else if (bottom < innerHeight / 2 && shift) scrollBy(0, shift);
  }
  document.documentElement.classList.remove("lazy-layout");
  makeScrollersFocusable();
}

// An element that scrolls horizontally must be focusable, for keyboard access.
function makeScrollersFocusable() {
  const selector = "article :is(pre, div.math, span.math, .text_html, dt.sig)";
  const isScroller = (element) => element.checkVisibility?.() !== false && element.scrollWidth > element.clientWidth;
  for (const element of [...document.querySelectorAll(selector)].filter(isScroller)) element.tabIndex = 0;
}

addEventListener("hashchange", revealFragment);
addEventListener("pagehide", saveView);
addEventListener("load", () => requestAnimationFrame(completeLayout));
document.addEventListener("toggle", makeScrollersFocusable, true);

// On a phone the theme shows each sidebar in a dialog, which would stay over the link's target.
document.addEventListener("click", (event) => event.target.closest("dialog a[href]")?.closest("dialog").close());

// Expand answers, solutions and optional sections for printing.
addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details.disclosure:not([open])")) {
    details.open = true;
    addEventListener("afterprint", () => (details.open = false), { once: true });
  }
});

restoreView(); // last, since it throws if the browser blocks storage
