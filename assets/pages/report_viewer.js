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
  return view.cell.status === "changed" && !view.cell.unknown ? view.mode : "alone";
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

const fittedZoom = () => zoomToFit(view.cell.frame, 0.94);
const shownZoom = () => view.zoom ?? fittedZoom();
const shownCentre = () => view.centre ?? centreOf(view.cell.frame);

function panelLabel(panel) {
  if (panel !== DIFFERENCE) return element("span", {}, panel === GOLDEN ? "Golden" : "This run");
  const key = (color, meaning) => element("i", { style: `--key: ${color}` }, meaning);
  return element("span", {}, key("#ff0090", "recolored"), key("#00c853", "added"), key("#2979ff", "removed"));
}

function drawStage() {
  fitCanvas(canvas);
  canvas.classList.toggle("zoomed", view.zoom !== null);
  if (!view.cell) return;
  const mode = shownMode();
  byId("modes").hidden = byId("zoom-change").hidden = mode === "alone";
  byId("split").hidden = mode !== "slider";
  for (const button of byId("modes").children) button.setAttribute("aria-pressed", button.value === mode);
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
  byId("zoom-fit").textContent = zoom < 1 ? `1/${+(1 / zoom).toFixed(1)}` : `${+zoom.toFixed(1)}\u00d7`;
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
function zoomTo(wanted, pivot) {
  const before = shownZoom();
  const zoom = Math.min(Math.max(wanted, zoomSteps[0]), zoomSteps.at(-1));
  changeView({ zoom, centre: shownCentre().map((middle, axis) => middle + pivot[axis] * (1 / before - 1 / zoom)) });
}

function stepZoom(way, pivot = [0, 0]) {
  if (!view.image) return;
  const now = shownZoom();
  zoomTo((way > 0 ? zoomSteps.find((step) => step > now) : zoomSteps.findLast((step) => step < now)) ?? now, pivot);
}

// In device pixels.
function panBy(travel) {
  if (view.image) changeView({ centre: shownCentre().map((middle, axis) => middle + travel[axis] / shownZoom()) });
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

// In device pixels from the canvas's corner.
function placeOf({ clientX, clientY }) {
  const { left, top } = canvas.getBoundingClientRect();
  return [(clientX - left) * devicePixelRatio, (clientY - top) * devicePixelRatio];
}

const pivotAt = ([x, y]) => [(x % paneWidth()) - paneWidth() / 2, y - canvas.height / 2];

// The wheel scrolls the page until the picture is clicked. A touchpad's pinch comes with Ctrl.
let wheelTravel = 0; // A touchpad sends many small turns.
canvas.onwheel = (event) => {
  if (!view.image || (!event.ctrlKey && document.activeElement !== canvas)) return;
  event.preventDefault();
  wheelTravel += event.deltaY;
  if (Math.abs(wheelTravel) < 40) return;
  stepZoom(-Math.sign(wheelTravel), pivotAt(placeOf(event)));
  wheelTravel = 0;
};

// One pointer drags the picture or the divider, and two pinch. While the picture fits, the style
// sheet leaves a finger that moves up or down to the browser, which scrolls the page.
const pointers = new Map();
let onDivider = false;

canvas.onpointerdown = (event) => {
  if (!view.image) return;
  canvas.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, placeOf(event));
  onDivider = shownMode() === "slider" && Math.abs(placeOf(event)[0] - byId("split").valueAsNumber * canvas.width) < 24 * devicePixelRatio;
};

canvas.onpointermove = (event) => {
  const before = pointers.get(event.pointerId);
  if (!before || !view.image) return;
  const now = placeOf(event);
  pointers.set(event.pointerId, now);
  const other = [...pointers.values()].find((place) => place !== now);
  if (other) {
    const spread = (place) => Math.max(1, Math.hypot(place[0] - other[0], place[1] - other[1]));
    panBy(before.map((from, axis) => (from - now[axis]) / 2));
    zoomTo((shownZoom() * spread(now)) / spread(before), pivotAt(now.map((to, axis) => (to + other[axis]) / 2)));
  } else if (onDivider) {
    byId("split").value = now[0] / canvas.width;
    drawStage();
  } else if (event.pointerType !== "touch" || view.zoom !== null) {
    panBy(before.map((from, axis) => from - now[axis]));
  }
};

canvas.onlostpointercapture = (event) => {
  const pinched = pointers.size > 1;
  pointers.delete(event.pointerId);
  if (pinched && view.image && shownZoom() <= fittedZoom()) fitZoom();
};
new ResizeObserver(drawStage).observe(canvas);

