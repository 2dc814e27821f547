const buttons = [...document.querySelectorAll("nav button")];
const sections = [...document.querySelectorAll("#panel section")];
const panel = document.getElementById("panel");
let current = 0;

function show(index) {
  current = Math.max(0, Math.min(buttons.length - 1, index));
  const chosen = buttons[current];
  sections.forEach((section, i) => { section.hidden = i !== current && "until-found"; });
  panel.scrollTop = 0;
  for (const button of buttons) {
    button.removeAttribute("aria-current");
    button.tabIndex = -1;
  }
  chosen.setAttribute("aria-current", "step");
  chosen.tabIndex = 0;
  if (buttons.includes(document.activeElement)) chosen.focus({ preventScroll: true });
  for (const shape of document.querySelectorAll("svg g")) {
    shape.classList.toggle("active", shape.id === chosen.dataset.node || (!!shape.id && shape.id === chosen.dataset.edge));
  }
  // Only the list scrolls. On a phone, scrolling the page would take the panel out of sight.
  const list = chosen.closest("nav");
  const row = chosen.parentElement.getBoundingClientRect(), box = list.getBoundingClientRect();
  list.scrollTop += Math.min(0, row.top - box.top) || Math.max(0, row.bottom - box.bottom);
}

// The address says which step is open, so that reload and Back work.
function showLinked() {
  const linked = sections.findIndex((section) => section.dataset.address === location.hash);
  show(linked < 0 ? document.querySelector("main").dataset.opensAt - 1 : linked);
}

function go(index) {
  if (!sections[index] || index === current) return;
  location.hash = sections[index].dataset.address;
  show(index);
}

buttons.forEach((button, i) => button.addEventListener("click", () => go(i)));
document.getElementById("previous").addEventListener("click", () => go(current - 1));
document.getElementById("next").addEventListener("click", () => go(current + 1));
document.querySelectorAll("#panel a").forEach((link) => link.addEventListener("click", (event) => {
  event.preventDefault();
  go(sections.findIndex((section) => section.dataset.address === link.hash));
  document.querySelectorAll(".lit").forEach((cell) => cell.classList.remove("lit"));
  const place = document.getElementById(link.dataset.cell);
  place?.classList.add("lit");
  place?.scrollIntoView({ block: "nearest" });
  panel.focus({ preventScroll: true });
}));
// The browser's own search has found text in a closed step.
sections.forEach((section, i) => section.addEventListener("beforematch", () => go(i)));
document.addEventListener("keydown", (event) => {
  const target = {
    ArrowLeft: current - 1, ArrowUp: current - 1, ArrowRight: current + 1, ArrowDown: current + 1,
    Home: 0, End: buttons.length - 1,
  }[event.key];
  const scrolls = panel.contains(document.activeElement) && panel.scrollHeight > panel.clientHeight;
  if (scrolls && !["ArrowLeft", "ArrowRight"].includes(event.key)) return;
  if (target === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  go(target);
});
window.addEventListener("hashchange", showLinked);
showLinked();
