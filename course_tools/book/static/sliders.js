// The sliders of the lessons and their slides. Every frame was drawn during the build.
"use strict";

function initializeSlider(slider) {
  const { tags, frames, captions } = JSON.parse(slider.querySelector("script").textContent);
  const input = slider.querySelector("input");
  const image = slider.parentElement.querySelector("img");
  const updateCaption = () => {
    slider.querySelector("output").textContent = captions[input.value];
    input.setAttribute("aria-valuetext", captions[input.value]);
  };
  input.addEventListener("input", () => {
    updateCaption();
    const svg = frames[input.value].map((index) => tags[index]).join("");
    image.src = "data:image/svg+xml," + encodeURIComponent(svg);
  });
  updateCaption();
  input.disabled = false;
}

document.querySelectorAll(".slider").forEach(initializeSlider);
