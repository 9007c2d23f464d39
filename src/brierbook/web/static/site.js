// Comforts only. Every page works without them.

for (const box of document.querySelectorAll("input.chance")) {
  // The box serves the keyboard and screen readers, so the slider keeps out of their way.
  const slider = Object.assign(document.createElement("input"), {
    type: "range", min: 1, max: 99, value: box.value || 50, tabIndex: -1, ariaHidden: "true",
  });
  slider.addEventListener("input", () => { box.value = slider.value; });
  // A tap on the thumb moves nothing, but should still fill an empty box.
  slider.addEventListener("click", () => {
    if (!box.value) slider.dispatchEvent(new Event("input", { bubbles: true }));
  });
  box.addEventListener("input", () => { slider.value = box.value; });
  box.after(slider);
}

for (const group of document.querySelectorAll(".sums")) {
  group.addEventListener("input", () => {
    const boxes = [...group.querySelectorAll("input.chance")];
    const sum = Number(boxes.reduce((total, box) => total + Number(box.value), 0).toFixed(6));
    const advice = sum === 100 ? "" : ", and must add up to 100";
    group.querySelector(".total").textContent = `They add up to ${sum}${advice}.`;
  });
}

for (const link of document.querySelectorAll(".copy")) {
  link.addEventListener("focus", () => link.select());
}
