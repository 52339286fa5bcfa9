// report.html and the gallery, as a reviewer uses them.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";

import { openPage, program, scratchFolder, voxrender } from "./harness.js";

// A .vox file of one row of voxels along X, each in the colour given.
function rowOfVoxels(...colors) {
  const ints = (...values) => Buffer.from(new Int32Array(values).buffer);
  const chunk = (tag, content) => Buffer.concat([Buffer.from(tag), ints(content.length, 0), content]);
  const palette = Buffer.alloc(1024);
  palette.write(colors.map((color) => `${color}ff`).join(""), "hex");
  const voxels = Buffer.from(colors.flatMap((_, x) => [x, 0, 0, x + 1]));
  const body = Buffer.concat([
    chunk("SIZE", ints(colors.length, 1, 1)),
    chunk("XYZI", Buffer.concat([ints(colors.length), voxels])),
    chunk("RGBA", palette),
  ]);
  return Buffer.concat([Buffer.from("VOX "), ints(150), Buffer.from("MAIN"), ints(0, body.length), body]);
}

const job = (name, keys) => `[[job]]\nname = ${JSON.stringify(name)}\nlook = "flat"\n${keys}\n`;

// Approves the files of `before`, then tests those of `after`. Null deletes a file.
function failingRun(t, before, after) {
  const folder = scratchFolder(t);
  for (const files of [before, after]) {
    for (const [name, content] of Object.entries(files)) {
      if (content === null) fs.rmSync(path.join(folder, name));
      else fs.writeFileSync(path.join(folder, name), content);
    }
    voxrender(folder, ["test", "suite.toml", "--out", "the run"], 1);
    if (files === before) voxrender(folder, ["approve", "suite.toml", "--from", "the run"]);
  }
  return folder;
}

async function open(t, file) {
  const page = await openPage(t);
  page.on("request", (request) => assert.match(request.url(), /^(file|data):/));
  await page.goto(pathToFileURL(file).href);
  return page;
}

const shownName = (page) => page.locator("#name").evaluate((heading) => heading.lastChild.textContent);
const tileNames = (page) => page.locator(".tile").evaluateAll((tiles) => tiles.map((tile) => tile.title));
const pictureShown = (page) => page.locator("#labels").getByText(/Golden|This run/).first().waitFor();

// The opaque colours along the middle of the stage, from the left, without repeats.
const stageColors = (page) =>
  page.locator("#canvas").evaluate((canvas) => {
    const row = canvas.getContext("2d").getImageData(0, canvas.height / 2, canvas.width, 1).data;
    const colors = [...new Uint32Array(row.buffer).keys()]
      .filter((x) => row[4 * x + 3] === 255)
      .map((x) => [...row.slice(4 * x, 4 * x + 3)].map((level) => level.toString(16).padStart(2, "0")).join(""));
    return colors.filter((color, i) => color !== colors[i - 1]);
  });

test("the views show the golden and the run, sharply, from the page alone", async (t) => {
  const suite = job("row", 'files = "row.vox"\nview = "front"');
  const folder = failingRun(
    t,
    { "suite.toml": suite, "row.vox": rowOfVoxels("aa0000", "111111", "aa0000") },
    { "row.vox": rowOfVoxels("00aa00", "111111", "00aa00") },
  );
  fs.renameSync(path.join(folder, "the run/report.html"), path.join(folder, "alone.html"));
  const page = await open(t, path.join(folder, "alone.html"));
  await pictureShown(page);
  assert.match(await page.textContent("#facts"), /^The art changed. 32 pixels, by up to 170/);
  const after = async (key) => (await page.keyboard.press(key), stageColors(page));
  assert.deepEqual(await after("2"), ["aa0000", "111111", "aa0000"]);
  assert.deepEqual(await after(" "), ["00aa00", "111111", "00aa00"]);
  assert.deepEqual(await after("-"), ["00aa00", "111111", "00aa00"]);
  assert.equal(await page.textContent("#zoom-fit"), "48\u00d7");
  assert.deepEqual(await after("4"), ["ff0090"]);
  const slid = await after("3");
  assert.deepEqual([slid[0], slid.at(-1)], ["aa0000", "00aa00"]);

  const stage = await page.locator("#canvas").boundingBox();
  await page.mouse.move(stage.x + stage.width / 2, stage.y + 50);
  await page.mouse.down();
  await page.mouse.move(stage.x + stage.width - 5, stage.y + 50);
  await page.mouse.up();
  assert.deepEqual((await stageColors(page)).slice(0, 3), ["aa0000", "111111", "aa0000"]);
});

test("the worst comes first, names stay text, and the command accepts just the selection", async (t) => {
  const odd = "-<img src=x onerror=alert(1)> it's $(touch x) [*]";
  const plain = rowOfVoxels("aa0000", "aa0000");
  const suite = job("small", 'files = "small.vox"\nview = "front"') + job(odd, 'each = "p*.vox"\nview = "front"');
  const folder = failingRun(
    t,
    { "suite.toml": suite, "small.vox": plain, "p1.vox": plain, "p2.vox": plain, "p3.vox": plain },
    {
      "small.vox": rowOfVoxels("aa0000", "ab0000"),
      "p1.vox": rowOfVoxels("aa0000", "0000aa"),
      "p2.vox": rowOfVoxels("0000aa", "0000aa"),
      "p3.vox": null,
      "p4.vox": plain,
    },
  );
  const page = await open(t, path.join(folder, "the run/report.html"));
  const named = (file) => `${odd}/${file}.vox/rest/front`;
  await pictureShown(page);
  assert.deepEqual(await tileNames(page), [...["p2", "p1", "p4", "p3"].map(named), "small/rest/front"]);
  assert.equal(await page.locator("img").count(), 0);

  await page.selectOption("#status", "orphaned");
  assert.deepEqual(await tileNames(page), [named("p3")]);
  await page.locator(".tile input").click();
  await page.selectOption("#status", "");
  await page.keyboard.press("/");
  await page.keyboard.type("P1 front");
  assert.deepEqual(await tileNames(page), [named("p1")]);
  for (const key of ["Enter", "a"]) await page.keyboard.press(key);
  assert.equal(await page.textContent("#scope"), "Accept 2 selected");

  const onPath = `voxrender() { "$0" "$@"; }; `;
  execFileSync("sh", ["-c", onPath + (await page.textContent("#command")), program], { cwd: folder, stdio: "pipe" });
  voxrender(folder, ["test", "suite.toml", "--out", "the run"], 1);
  await page.reload();
  await pictureShown(page);
  assert.deepEqual(await tileNames(page), [named("p2"), named("p4"), "small/rest/front"]);
  assert.ok(!fs.existsSync(path.join(folder, "x")));

  voxrender(folder, ["approve", "suite.toml", "--from", "the run"]);
  voxrender(folder, ["test", "suite.toml", "--out", "the run"]);
  await page.reload();
  assert.equal(await page.textContent("#outcome"), "passed");
  assert.ok(await page.locator("#command").isHidden());

  voxrender(folder, ["run", "suite.toml", "--out", "gallery"]);
  await page.goto(pathToFileURL(path.join(folder, "gallery/index.html")).href);
  assert.deepEqual(await page.locator("nav a").allTextContents(), ["small", odd]);
  await page.waitForFunction(() => [...document.images].filter((image) => image.naturalWidth > 0).length === 2);
});

test("ten thousand changed cells stay quick", async (t) => {
  const jobs = [...Array(40).keys()].map((n) => job(`job${n}`, 'files = "row.vox"\ndirs = 250\nscale = 16'));
  const folder = failingRun(
    t,
    { "suite.toml": jobs.join(""), "row.vox": rowOfVoxels("aa0000", "111111") },
    { "row.vox": rowOfVoxels("00aa00", "222222") },
  );
  const page = await open(t, path.join(folder, "the run/report.html"));
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busySeconds = async () => (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
  await page.reload();
  await pictureShown(page);
  assert.match(await page.textContent("#verdict"), /^10000 changed/);
  const loaded = await busySeconds();

  for (const key of ["End", "a", "x"]) await page.keyboard.press(key);
  await pictureShown(page);
  assert.match(await shownName(page), /^job39\//);
  assert.equal(await page.textContent("#scope"), "Accept 9,999 selected");
  await page.fill("#search", "job7/");
  assert.match(await shownName(page), /^job7\//);
  assert.ok((await page.locator(".tile").count()) < 100);
  const used = (await busySeconds()) - loaded;
  t.diagnostic(`CPU seconds: ${loaded.toFixed(2)} to open, ${used.toFixed(2)} for four actions`);
  assert.ok(loaded < 3 && used < 2);
});
