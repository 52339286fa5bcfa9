// The report from top to bottom: broken jobs, the files that changed, their cells, and the findings.
const filesAtFirst = 6; // So that the cells are never far below.

function filePicture(file) {
  const image = () => element("img", { src: file.picture, alt: `${file.path}, old and new`, loading: "lazy" });
  const onclick = () => {
    byId("enlarged").replaceChildren(image());
    byId("enlarged").showModal();
  };
  return element("button", { className: "picture", title: "Enlarge", onclick }, image());
}

// With no earlier copy of a model there is no difference in voxels, but its cells know its parts.
function partsSummary(cells) {
  const own = cells.filter((cell) => cell.files.length === 1);
  const names = [...new Set(own.flatMap((cell) => cell.parts.map(([name]) => name)))];
  return names.length === 0 ? "" : `Parts: ${names.slice(0, 8).join(", ")}${names.length > 8 ? ` and ${names.length - 8} more` : ""}`;
}

function fileCard(file, cells) {
  const box = cells.length > 0 && checkbox(`Accept ${file.path}`, { file: file.path, onclick: () => toggleFile(file.path) });
  const onclick = () => {
    changeFilters({ ...Object.fromEntries(filterIds.map((id) => [id, ""])), file: file.path });
    byId("cells").scrollIntoView();
  };
  const jobs = [...groupBy(cells, (cell) => cell.job)].map(([job, { length }]) => `${number(length)} in ${job}`);
  const explains = cells.length > 0 ? [element("button", { onclick }, `Show its ${counted(cells.length, "cell")}`), quiet(jobs.slice(0, 8).join(", "))] : [quiet("No cell changed through it.")];
  const words = [
    element("label", {}, box, element("h3", {}, ...breakable(file.path)), badge(file.status)),
    element("p", {}, file.summary || partsSummary(cells)),
    element("ul", {}, ...file.lines.map((line) => element("li", {}, line))),
    element("p", { className: "explains" }, ...explains),
  ];
  return element("article", { className: "file" }, element("div", {}, ...words), file.picture && filePicture(file));
}

function showFiles() {
  const links = groupBy(data.cells.flatMap((cell) => cell.files.map((path) => ({ path, cell }))), ({ path }) => path);
  const cellsOf = (file) => links.get(file.path)?.map(({ cell }) => cell) ?? [];
  const others = data.cells.filter((cell) => cell.files.length === 0).length;
  const section = byId("files");
  section.hidden = data.files.length === 0;
  section.firstChild.append(`${counted(data.files.length, "file")} changed `, quiet(others > 0 && `${counted(others, "cell")} failed for other reasons`));
  const files = data.files.toSorted((a, b) => cellsOf(b).length - cellsOf(a).length);
  const add = (some) => some.forEach((file) => byId("cards").append(fileCard(file, cellsOf(file))));
  const more = byId("more-files");
  add(files.slice(0, filesAtFirst));
  more.hidden = files.length <= filesAtFirst;
  more.textContent = `Show ${counted(files.length - filesAtFirst, "more file")}`;
  more.onclick = () => {
    add(files.slice(filesAtFirst));
    more.hidden = true;
  };
  byId("enlarged").onclick = () => byId("enlarged").close();
}

function showBrokenJobs() {
  const broken = data.jobs.filter((job) => job.error);
  byId("broken").hidden = broken.length === 0;
  byId("broken").append(element("h2", {}, `${counted(broken.length, "job")} could not be rendered in full`));
  for (const [error, jobs] of groupBy(broken, (job) => job.error)) {
    byId("broken").append(element("p", { className: "error" }, element("strong", {}, `${jobs.map((job) => job.name).join(", ")}\n`), error));
  }
}

// One fold for each rule. Inside it, what is said of several places is said once.
function ruleFold({ severity, rule, findings }) {
  const files = new Set(findings.map(([file]) => file).filter(Boolean));
  const title = quiet(counted(findings.length, "finding"), files.size > 0 && ` in ${files.size > 1 ? counted(files.size, "file") : [...files]}`);
  const summary = element("summary", {}, badge(severity), element("strong", {}, `${rule} `), title);
  const fold = element("details", { open: severity === "error" && findings.length <= 5 }, summary);
  for (const [message, alike] of groupBy(findings, ([, , said]) => said)) {
    const places = alike.map(([file, object]) => [file, object].filter(Boolean).join(": "));
    fold.append(element("p", {}, element("code", { className: "quiet" }, places.join(", ")), message));
  }
  return fold;
}

function showFindings() {
  const section = byId("findings");
  const total = (rules) => rules.reduce((sum, { findings }) => sum + findings.length, 0);
  const count = total(data.rules);
  const errors = total(data.rules.filter(({ severity }) => severity === "error"));
  section.hidden = byId("to-findings").hidden = count === 0;
  byId("to-findings").append(counted(count, "finding"), errors > 0 ? element("span", { className: "error" }, `, ${counted(errors, "error")}`) : "");
  byId("to-findings").onclick = () => section.scrollIntoView();
  section.append(element("h2", {}, `${counted(count, "finding")} from the checks`), ...data.rules.map(ruleFold));
  if (data.exhibits) section.append(element("img", { src: data.exhibits, alt: "The findings, marked on the models" }));
}

function showCalm() {
  const calm = byId("calm");
  byId("cells").hidden = true;
  calm.hidden = false;
  const matched = data.jobs.some((job) => job.same > 0);
  calm.firstChild.textContent = matched ? "Every rendered cell matches its golden" : "No cell was compared";
  for (const job of data.jobs) {
    const count = job.error && job.cells === 0 ? "not rendered" : counted(job.cells, "cell");
    calm.lastChild.append(element("tr", {}, element("td", {}, job.name), element("td", {}, count)));
  }
}

// These keys act on the viewer, so they bring it into sight.
function viewerKeys() {
  const actions = {
    j: () => stepCell(1),
    k: () => stepCell(-1),
    Home: () => goTo(shown[0]),
    End: () => goTo(shown.at(-1)),
    1: () => changeView({ mode: "beside" }),
    2: flip,
    3: () => changeView({ mode: "slider" }),
    4: () => changeView({ mode: "difference" }),
    " ": flip,
    "+": () => stepZoom(1),
    "=": () => stepZoom(1),
    "-": () => stepZoom(-1),
    0: fitZoom,
    z: goToChange,
  };
  for (const [side, [x, y]] of Object.entries({ Left: [-1, 0], Right: [1, 0], Up: [0, -1], Down: [0, 1] })) {
    const pan = () => panBy([x, y].map((way) => way * 48 * devicePixelRatio));
    actions[`ShiftArrow${side}`] = pan;
    actions[`Arrow${side}`] = (focused) => (focused === canvas ? pan() : x ? stepCell(x) : stepRow(y));
  }
  const inSight = (action) => (focused) => {
    action(focused);
    byId("viewer").scrollIntoView({ block: "nearest" });
  };
  return Object.fromEntries(Object.entries(actions).map(([key, action]) => [key, inSight(action)]));
}

function showReview() {
  startCommand();
  startList();
  handleKeys({
    ...viewerKeys(),
    x: (focused) => (focused.type === "checkbox" ? focused.click() : view.cell && toggleCells([view.cell])),
    a: () => toggleCells(shown),
    c: copyCommand,
    "/": () => byId("search").focus(),
    Escape: (focused) => (focused === canvas ? canvas.blur() : clearSelection()),
  });
  for (const hint of document.querySelectorAll(".approving")) hint.hidden = !data.command;
}

const outcome = data.passed ? "passed" : "failed";
document.title = `${capitalized(data.verdict)} \u00b7 golden images`;
Object.assign(byId("outcome"), { className: `badge ${outcome}`, textContent: outcome });
byId("verdict").textContent = capitalized(data.verdict);
byId("suite").textContent = data.suite;
showBrokenJobs();
showFiles();
showFindings();
if (data.cells.length > 0) showReview();
else showCalm();
