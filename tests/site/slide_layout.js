// Return what is wrong with the layout of a deck's slides, at 1280 by 720.
async () => {
  const MIN_FONT_SIZE = 24;
  const MIN_FIGURE_SCALE = 0.9; // relative to its size in the lesson
  const faults = [];
  for (const [index, slide] of Reveal.getSlides().entries()) {
    Reveal.slide(index, 0, 99);
    slide.getBoundingClientRect(); // starts the loading of its fonts
    await Promise.all([document.fonts.ready, ...[...slide.querySelectorAll(".page img")].map((image) => image.decode())]);
    const report = (fault) => faults.push(`${index + 1} (${slide.querySelector("h1, h2").textContent}): ${fault}`);
    for (const box of slide.querySelectorAll(".page, .content, .page :is(.text, .admonition, pre)")) {
      const [width, height] = [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight];
      if (width > 1) report(`${box.className} is ${width}px too wide`);
      if (height > 1 && box.matches(".page, .content")) report(`${box.className} is ${height}px too high`);
    }
    for (const element of slide.querySelectorAll(".page :is(p, li, pre, code, td, label, mjx-container)")) {
      const size = parseFloat(getComputedStyle(element).fontSize);
      if (size < MIN_FONT_SIZE) report(`${element.localName} has ${size}px type`);
    }
    // The smallest type is for a full slide, not for one that the fitting has misjudged.
    const content = slide.querySelector(".content:not(:has(.plot))");
    if (content?.style.fontSize === "26px" && content.firstElementChild.offsetHeight < 0.6 * content.offsetHeight) {
      report("a line that is too wide has shrunk the type");
    }
    for (const frame of slide.querySelectorAll(".frame")) {
      const { width, height } = frame.firstElementChild.getBoundingClientRect();
      const scale = Math.min(width / frame.style.getPropertyValue("--width"), height / frame.style.getPropertyValue("--height"));
      if (!(scale >= MIN_FIGURE_SCALE)) report(`the figure has the scale ${scale.toFixed(2)}`);
    }
  }
  return faults;
};
