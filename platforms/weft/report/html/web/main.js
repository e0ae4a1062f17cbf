// Builds the page from its data, and again whenever the colours change.

const PAGES = {run: runPage, comparison: sweepPage, sweep: sweepPage, search: searchPage, bench: benchPage,
  scorecard: scorecardPage};
const pageData = JSON.parse(document.getElementById("data").textContent);
const frame = document.body.appendChild(el("div"));

function render() {
  const sections = present(PAGES[pageData.page](pageData));
  document.title = `${pageData.name ?? ""} · Weft ${pageData.page}`;
  frame.replaceChildren(
    el("header", {}, el("div", {},
      el("b.brand", {}, "Weft"), el("span.subject", {}, `${pageData.page} · ${pageData.name ?? ""}`),
      el("nav", {}, sections.filter(part => part.id).map(part =>
        el("a", {href: `#${part.id}`}, part.firstChild.textContent))))),
    el("main", {}, sections),
    el("footer", {}, `All figures are simulated. Charts by Chart.js ${Chart.version}, under the MIT licence.`));
  drawCharts();
}

render();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", render);
