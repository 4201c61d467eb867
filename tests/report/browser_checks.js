// Appended to a report by report_test.cpp. Uses the page as a reader would, and prints what it saw.
{
  const say = (name, value) => document.body.append(`[${name}: ${value}]`);
  const type = (text) => {
    const box = document.querySelector("input");
    box.value = text;
    box.dispatchEvent(new Event("input"));
  };
  const genes = document.querySelector("#Genes ~ .table table");
  const firstGene = () => genes.tBodies[0].rows[0].cells[0].textContent;
  const openPanel = () => document.querySelector(".panel:not([hidden])");

  const boxes = [...openPanel().querySelectorAll(".node > :is(text, circle)")].map((part) => [part.parentNode, part.getBBox()]);
  const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  say("drawn", boxes.length / 2);
  say("collisions", boxes.filter(([node, box]) => boxes.some(([other, its]) => node !== other && overlap(box, its))).length);

  const node = openPanel().querySelector("[data-name=G299]");
  node.querySelector("circle").dispatchEvent(new PointerEvent("pointerover", { bubbles: true }));
  say("hovered", [...document.querySelectorAll(".node.near")].map((near) => near.dataset.name));
  const width = node.getBoundingClientRect().width;
  openPanel().querySelector(".zoom button").click();
  say("zoomed", (node.getBoundingClientRect().width / width).toFixed(1));

  const pValues = [...genes.querySelectorAll("th button")].find((button) => button.textContent === "p");
  pValues.click();
  say("smallest p", firstGene());
  pValues.click();
  say("largest p", firstGene());

  type("<SCRIPT>");
  say("found", `${genes.tBodies[0].rows.length} in ${openPanel().id}`);
  say("stays text", [firstGene(), openPanel().querySelector(".hit text").textContent].every((text) => text === "<script>"));
  say("scripts", document.scripts.length);
  say("requests", performance.getEntriesByType("resource").length);
  console.error("the only message");
}
