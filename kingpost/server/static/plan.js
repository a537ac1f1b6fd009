// Draws the arrows between the steps of a plan.
import { all } from "./page.js";

export function drawArrows() {
  const plan = document.querySelector(".plan");
  if (!plan) return;
  const origin = plan.getBoundingClientRect();
  const downward = getComputedStyle(plan).flexDirection === "column";
  const point = (along, across) => (downward ? `${across} ${along}` : `${along} ${across}`);
  const place = (node) => {
    const box = node.getBoundingClientRect();
    const [x, y] = [box.left - origin.left, box.top - origin.top];
    return downward
      ? { start: y, end: y + box.height, across: x + box.width / 2 }
      : { start: x, end: x + box.width, across: y + box.height / 2 };
  };
  let d = "";
  for (const node of all("[data-from]", plan)) {
    const to = place(node);
    const passes = node.matches(".gap");
    const tip = to.start - (passes ? 0 : 3);
    const bend = tip - (passes ? 0 : 6);
    for (const id of node.dataset.from.split(" ").filter(Boolean)) {
      const from = place(document.getElementById(id));
      const middle = (from.end + bend) / 2;
      d += `M${point(from.end, from.across)}C${point(middle, from.across)} `;
      d += `${point(middle, to.across)} ${point(bend, to.across)}`;
      d += `L${point(passes ? to.end : tip, to.across)}`;
      if (!passes) {
        d += `M${point(tip - 4, to.across - 4)}L${point(tip, to.across)} `;
        d += point(tip - 4, to.across + 4);
      }
    }
  }
  const arrows = plan.querySelector(".arrows");
  const path = document.createElementNS(arrows.namespaceURI, "path");
  path.setAttribute("d", d);
  arrows.replaceChildren(path);
}
