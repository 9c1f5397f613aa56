// The annotated source: one file at a time, with its loops bracketed and its findings under their lines.

const DEEPEST_DRAWN = 12;
let shownFile = -1;

function groupByLine(items) {
  const groups = new Map();
  for (const item of items)
    groups.set(item.line, [...groups.get(item.line) ?? [], item]);
  return groups;
}

// A link to the item's line. An item from the run names its file, but does not number it.
function placeLink(item) {
  if (!item.file)
    return null;
  const source = item.source ?? data.files.findIndex(file => [file.name, file.path].includes(item.file));
  const text = `${item.file}:${item.line}`;
  return source < 0 ? html("span", {class: "place quiet"}, text)
                    : html("a", {class: "place", href: `#line-${source}-${item.line}`}, text);
}

function shareCell(loop, own) {
  const share = loop ? loop.share : own ?? 0;
  return html("span", {class: "share", style: `background: rgb(var(--heat) / ${0.6 * (own ?? 0)})`},
    share >= 0.0005 && percent(share));
}

function bracket(loop, line) {
  const parts = loop && loop.last >= line
    ? `inside ${loop.line === line ? "first" : ""} ${loop.last === line ? "last" : ""}` : "";
  return html("span", {class: `nest ${parts}`});
}

const remark = finding => html("a", {class: "remark", href: `#finding-${finding.rank}`},
  html("span", {class: "rule"}, finding.rule), " ", finding.message);

function sourceRows(number) {
  const file = data.files[number];
  const starting = groupByLine(file.loops);
  const findings = groupByLine(data.findings.filter(finding => finding.source === number));
  const levels = file.loops.reduce((most, loop) => Math.max(most, loop.level + 1), 0);
  const latest = Array(Math.min(levels, DEEPEST_DRAWN)).fill(null);

  return file.lines.map((text, index) => {
    const line = index + 1, loops = starting.get(line) ?? [], loop = loops.at(-1);
    for (const started of loops.filter(each => each.level < latest.length))
      latest[started.level] = started;
    return [
      html("div", {class: "row", "data-line": line, tabindex: -1},
        html("span", {class: "line"}, line),
        run && shareCell(loop, file.shares[line]),
        html("span", {class: `marks ${loop?.marks[0] ?? ""}`, title: loops.map(each => each.verdict).join("\n")},
          loop?.marks),
        latest.map(each => bracket(each, line)),
        html("span", {class: "text"}, text)),
      (findings.get(line) ?? []).map(remark)];
  });
}

function showFile(number) {
  const file = data.files[number];
  if (!file || number === shownFile)
    return;
  shownFile = byId("source-file").value = number;
  setChildren(byId("code"),
    file.problem ? html("p", {class: "problem"}, `${file.name} ${file.problem}`) : sourceRows(number));
  byId("code").scrollTop = 0;
}

// Marks the line and scrolls to it, without moving the focus or the page.
function revealLine(number, line) {
  showFile(number);
  const code = byId("code"), row = code.querySelector(`[data-line="${line}"]`);
  code.querySelector(".current")?.classList.remove("current");
  if (row) {
    row.classList.add("current");
    code.scrollTop = row.offsetTop - code.clientHeight / 5;
  }
  return row;
}

function goToLine(number, line) {
  (revealLine(number, line) ?? byId("code")).focus();
}

function showSource() {
  byId("source").hidden = data.files.length === 0;
  setChildren(byId("source-file"), data.files.map((file, value) => html("option", {value}, file.name)));
  byId("source-file").onchange = event => showFile(+event.target.value);
  setChildren(byId("legend").lastElementChild,
    data.reference.legend.map(([mark, meaning]) => [html("dt", {}, mark), html("dd", {}, meaning)]));
  data.findings.forEach((finding, index) => finding.rank = index + 1);
  showFile(0);
}
