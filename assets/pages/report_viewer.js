// Draws one cell, large. A cell's picture holds its panels side by side, each the size of its frame.
const GOLDEN = 0, RENDERED = 1, DIFFERENCE = 2;
const zoomSteps = [1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64];
const canvas = byId("canvas");

// `zoom` is device pixels a pixel, and `centre` counts from the anchor. Null fits the frame.
const view = { cell: null, image: null, mode: "beside", flipped: false, zoom: null, centre: null };

function loadPicture(cell, whenLoaded, whenMissing = () => {}) {
  const image = Object.assign(new Image(), { onerror: whenMissing, src: cell.picture ?? "" });
  image.onload = () => whenLoaded(image);
}

// Draws a panel with the anchor at (x, y), and a ring around a change that could be overlooked.
function drawPanel(context, cell, image, panel, { x, y, zoom }, ringed) {
  const [left, top, width, height] = cell.frame;
  const source = cell.status === "changed" ? panel * width : 0;
  context.imageSmoothingEnabled = zoom < 1;
  context.drawImage(image, source, 0, width, height, x + left * zoom, y + top * zoom, width * zoom, height * zoom);
  if (!ringed || !cell.strongest || cell.strongest[2] * cell.strongest[3] > (width * height) / 6) return;
  const [boxX, boxY, boxWidth, boxHeight] = cell.strongest.map((length) => length * zoom);
  const gap = 5 * devicePixelRatio;
  context.beginPath();
  context.roundRect(x + boxX - gap, y + boxY - gap, boxWidth + 2 * gap, boxHeight + 2 * gap, gap);
  Object.assign(context, { strokeStyle: "#ff0090", lineWidth: 2 * devicePixelRatio }).stroke();
}

const centreOf = ([left, top, width, height]) => [left + width / 2, top + height / 2];

function drawThumbnail(target, cell) {
  loadPicture(cell, (image) => {
    target.width = target.height = 108 * devicePixelRatio;
    const zoom = (0.86 * target.width) / Math.max(cell.frame[2], cell.frame[3]);
    const [x, y] = centreOf(cell.frame).map((middle) => target.width / 2 - middle * zoom);
    drawPanel(target.getContext("2d"), cell, image, RENDERED, { x, y, zoom }, true);
  });
}

function shownMode() {
  return view.cell.status === "changed" ? view.mode : "alone";
}

function shownPanels() {
  return {
    alone: [view.cell.status === "orphaned" ? GOLDEN : RENDERED],
    beside: [GOLDEN, RENDERED, DIFFERENCE],
    flip: [view.flipped ? GOLDEN : RENDERED],
    slider: [GOLDEN, RENDERED],
    difference: [DIFFERENCE],
  }[shownMode()];
}

const paneWidth = () => Math.floor(canvas.width / (shownMode() === "beside" ? 3 : 1));

function zoomToFit([, , width, height], share) {
  const most = share * Math.min(paneWidth() / width, canvas.height / height);
  return zoomSteps.findLast((step) => step <= most) ?? zoomSteps[0];
}

const shownZoom = () => view.zoom ?? zoomToFit(view.cell.frame, 0.94);
const shownCentre = () => view.centre ?? centreOf(view.cell.frame);

function panelLabel(panel) {
  if (panel !== DIFFERENCE) return element("span", {}, panel === GOLDEN ? "Golden" : "This run");
  const key = (color, meaning) => [element("i", { style: `background: ${color}` }), meaning];
  return element("span", {}, ...key("#ff0090", "recoloured"), ...key("#00c853", "added"), ...key("#2979ff", "gone"));
}

function drawStage() {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (!view.cell) return;
  const mode = shownMode();
  byId("modes").hidden = byId("zoom-change").hidden = mode === "alone";
  byId("split").hidden = mode !== "slider";
  for (const button of byId("modes").children) button.ariaPressed = button.value === mode;
  if (!view.image) return;

  const context = canvas.getContext("2d");
  const zoom = shownZoom();
  const [centreX, centreY] = shownCentre();
  const panels = shownPanels();
  const split = Math.round(canvas.width * byId("split").valueAsNumber);
  const edges = { beside: [0, paneWidth(), 2 * paneWidth()], slider: [0, split] }[mode] ?? [0];
  panels.forEach((panel, i) => {
    const x = Math.round((mode === "beside" ? edges[i] : 0) + paneWidth() / 2 - centreX * zoom);
    const y = Math.round(canvas.height / 2 - centreY * zoom);
    context.save();
    context.beginPath();
    context.rect(edges[i], 0, (edges[i + 1] ?? canvas.width) - edges[i], canvas.height);
    context.clip();
    drawPanel(context, view.cell, view.image, panel, { x, y, zoom }, panel === DIFFERENCE);
    context.restore();
    context.fillStyle = getComputedStyle(canvas).getPropertyValue(mode === "slider" ? "--accent" : "--page");
    if (i > 0) context.fillRect(edges[i] - 1, 0, 2, canvas.height);
  });
  byId("labels").replaceChildren(...panels.map((panel) => element("div", {}, panelLabel(panel))));
  byId("zoom-fit").textContent = zoom < 1 ? `1/${1 / zoom}` : `${zoom}\u00d7`;
}

function changeView(changes) {
  Object.assign(view, changes);
  drawStage();
}

function viewCell(cell) {
  changeView({ cell, image: null, zoom: null, centre: null });
  byId("labels").replaceChildren();
  if (!cell?.picture) return;
  loadPicture(
    cell,
    (image) => view.cell === cell && changeView({ image }),
    () => byId("labels").replaceChildren(element("div", {}, element("span", {}, "This picture is in the cells folder that belongs beside this page."))),
  );
}

// The pixel under `pivot`, in device pixels from the middle of a pane, stays where it is.
function stepZoom(steps, pivot = [0, 0]) {
  if (!view.image) return;
  const before = shownZoom();
  const zoom = zoomSteps[zoomSteps.indexOf(before) + steps] ?? before;
  changeView({ zoom, centre: shownCentre().map((middle, axis) => middle + pivot[axis] * (1 / before - 1 / zoom)) });
}

const fitZoom = () => changeView({ zoom: null, centre: null });
const flip = () => changeView({ mode: "flip", flipped: !view.flipped });

function goToChange() {
  const bounds = view.cell?.strongest;
  if (bounds) changeView({ zoom: Math.min(16, zoomToFit(bounds, 0.7)), centre: centreOf(bounds) });
}

for (const button of byId("modes").children) {
  button.onclick = button.value === "flip" ? flip : () => changeView({ mode: button.value });
}
byId("split").oninput = drawStage;
byId("zoom-in").onclick = () => stepZoom(1);
byId("zoom-out").onclick = () => stepZoom(-1);
byId("zoom-fit").onclick = fitZoom;
byId("zoom-change").onclick = goToChange;

let wheelTravel = 0; // A touchpad sends many small turns.
canvas.onwheel = (event) => {
  event.preventDefault();
  wheelTravel += event.deltaY;
  if (!view.image || Math.abs(wheelTravel) < 40) return;
  const x = ((event.offsetX * devicePixelRatio) % paneWidth()) - paneWidth() / 2;
  stepZoom(-Math.sign(wheelTravel), [x, event.offsetY * devicePixelRatio - canvas.height / 2]);
  wheelTravel = 0;
};

canvas.onpointerdown = (start) => {
  if (!view.image) return;
  canvas.setPointerCapture(start.pointerId);
  const [x, y] = shownCentre();
  const step = devicePixelRatio / shownZoom();
  const onDivider = Math.abs(start.offsetX - byId("split").valueAsNumber * canvas.clientWidth) < 24;
  canvas.onpointermove = (now) => {
    if (shownMode() === "slider" && onDivider) {
      byId("split").value = now.offsetX / canvas.clientWidth;
      return drawStage();
    }
    changeView({ centre: [x - (now.offsetX - start.offsetX) * step, y - (now.offsetY - start.offsetY) * step] });
  };
};
canvas.onlostpointercapture = () => (canvas.onpointermove = null);
new ResizeObserver(drawStage).observe(canvas);

