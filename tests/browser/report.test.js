// report.html, as a reviewer uses it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import { chromiumOnly, program, scratchFolder, voxrender } from "./harness.js";
import { fitsAcross, job, open, phone, rowOfVoxels, screens, touch } from "./pages.js";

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

const shownName = (page) => page.locator("#name").evaluate((heading) => heading.lastChild.textContent);
const tileNames = (page) => page.locator(".tile").evaluateAll((tiles) => tiles.map((tile) => tile.title));
const pictureShown = (page) => page.locator("#labels").getByText(/Golden|This run|recolored/).first().waitFor();

const scopeAndWords = async (page) => [await page.textContent("#scope"), (await page.textContent("#command")).replace(/^.*the run.\s*/, "")];

// Runs the page's command in a shell, tests again, and shows the new report.
async function acceptAndTest(page, folder, status) {
  const onPath = `voxrender() { "$0" "$@"; }; `;
  execFileSync("sh", ["-c", onPath + (await page.textContent("#command")), program], { cwd: folder, stdio: "pipe" });
  voxrender(folder, ["test", "suite.toml", "--out", "the run"], status);
  await page.reload();
}

// In the job "all", a.vox and b.vox have changed and c.vox is gone. "spin" shows a.vox 60 times.
function mixedRun(t) {
  const plain = rowOfVoxels("aa0000", "111111");
  const suite = job("all", 'each = "?.vox"\nview = "front"') + job("spin", 'files = "a.vox"\ndirs = 60\nscale = 1');
  return failingRun(
    t,
    { "suite.toml": suite, "a.vox": plain, "b.vox": plain, "c.vox": plain },
    { "a.vox": rowOfVoxels("00aa00", "222222"), "b.vox": rowOfVoxels("0000aa", "111111"), "c.vox": null },
  );
}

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
  const page = await open(t, path.join(folder, "the run/report.html"), { viewport: { width: 1440, height: 1300 } });
  const named = (file) => `${odd}/${file}.vox/rest/front`;
  await pictureShown(page);
  assert.deepEqual(await tileNames(page), [...["p2", "p1", "p4", "p3"].map(named), "small/rest/front"]);
  assert.equal(await page.locator("img[src=x]").count(), 0);

  await page.selectOption("#status", "orphaned");
  assert.deepEqual(await tileNames(page), [named("p3")]);
  await page.locator(".tile input").click();
  await page.selectOption("#status", "");
  await page.keyboard.press("/");
  await page.keyboard.type("P1 front");
  assert.deepEqual(await tileNames(page), [named("p1")]);
  for (const key of ["Enter", "a"]) await page.keyboard.press(key);
  assert.equal(await page.textContent("#scope"), "Accept 2 selected");

  assert.equal(await page.textContent("#caution"), "1 hidden by the filters; deletes 1 golden");

  await acceptAndTest(page, folder, 1);
  await page.fill("#search", "");
  await pictureShown(page);
  assert.deepEqual(await tileNames(page), [named("p2"), named("p4"), "small/rest/front"]);
  assert.ok(!fs.existsSync(path.join(folder, "x")));

  voxrender(folder, ["approve", "suite.toml", "--from", "the run"]);
  voxrender(folder, ["test", "suite.toml", "--out", "the run"]);
  await page.reload();
  assert.equal(await page.textContent("#outcome"), "passed");
  assert.ok(await page.locator("#command").isHidden());
});

test("the keyboard, the filters and the command", async (t) => {
  const page = await open(t, path.join(mixedRun(t), "the run/report.html"));
  const box = (name) => page.locator(`.tile[title^="${name}"] input`);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await pictureShown(page);

  await t.test("Space ticks a checkbox and presses a button, and x acts on the focused tile", async () => {
    await box("all/b").focus();
    await press(" ");
    assert.deepEqual(await scopeAndWords(page), ["Accept 1 selected", "all/b.vox/rest/front"]);
    await press("x", "Shift+Tab", "x");
    assert.deepEqual(await scopeAndWords(page), ["Accept 1 selected", "all/a.vox/rest/front"]);
    await press("Escape", "ArrowRight", " ");
    assert.deepEqual(await scopeAndWords(page), ["Accept 1 selected", "all/b.vox/rest/front"]);
    await press("Escape");
    await page.focus("[value=difference]");
    await press(" ");
    assert.equal(await page.textContent("[aria-pressed=true]"), "Difference");
  });

  await t.test("keys pan", async () => {
    await page.click('.tile[title^="all/a"] p');
    await pictureShown(page);
    await press(" ");
    const colors = await stageColors(page);
    assert.equal(colors.length, 2);
    await press(...Array(11).fill("Shift+ArrowRight"));
    assert.deepEqual(await stageColors(page), colors.slice(1));
    await page.focus("#canvas");
    await press(...Array(22).fill("ArrowLeft"));
    assert.deepEqual(await stageColors(page), colors.slice(0, 1));
    assert.equal(await shownName(page), "all/a.vox/rest/front");
  });

  await t.test("a filter narrows the command, also after Back", async () => {
    assert.deepEqual(await scopeAndWords(page), ["Accept everything", "--prune"]);
    await page.fill("#search", "no such cell");
    assert.deepEqual(await scopeAndWords(page), ["Nothing to accept", ""]);
    await page.fill("#search", "all/");
    await page.selectOption("#status", "changed");
    await page.goto("about:blank");
    await page.goBack();
    assert.deepEqual([await page.inputValue("#search"), await page.inputValue("#status")], ["all/", "changed"]);
    const names = "all/a.vox/rest/front all/b.vox/rest/front";
    assert.deepEqual(await scopeAndWords(page), ["Accept the 2 shown", names]);
    await press("a");
    assert.deepEqual(await scopeAndWords(page), ["Accept 2 selected", names]);
    await press("Escape");
    await page.fill("#search", "spin/");
  });

  await t.test("a short command is in sight, and a long one can be scrolled to", async () => {
    const inSight = (id) =>
      page.locator(id).evaluate((each) => {
        const { top, bottom, right } = each.getBoundingClientRect();
        const whole = each.scrollWidth <= each.clientWidth && each.scrollHeight <= each.clientHeight && right <= innerWidth;
        return { whole, start: top >= 0 && top < innerHeight - 20, end: bottom <= innerHeight };
      });
    for (const screen of screens) {
      await page.setViewportSize(screen);
      await page.evaluate(() => scrollTo(0, 0));
      for (const id of ["#command", "#copy"]) assert.deepEqual(await inSight(id), { whole: true, start: true, end: true });
      await page.locator("#search").blur();
      await press("a", "x");
      assert.equal(await page.textContent("#scope"), "Accept 59 selected");
      await page.evaluate(() => scrollTo(0, 1e6));
      const { whole, end } = await inSight("#command");
      assert.ok(whole && end && (await fitsAcross(page)));
      await press("Escape");
    }
  });
});

test("the files come first, and one tick accepts one file", async (t) => {
  const folder = mixedRun(t);
  const page = await open(t, path.join(folder, "the run/report.html"), { viewport: screens[0] });
  const files = () => page.locator(".file h3").allTextContents();
  assert.deepEqual(await files(), ["a.vox", "b.vox", "c.vox"]);
  assert.ok((await page.locator(".file").first().boundingBox()).y < 120);
  await page.getByRole("button", { name: "Show its 61 cells" }).click();
  assert.deepEqual(await scopeAndWords(page), ["Accept the 61 shown", "--file a.vox"]);
  await page.selectOption("#file", "");

  await page.getByLabel("Accept a.vox").check();
  assert.deepEqual(await scopeAndWords(page), ["Accept 1 file, 61 cells", "--file a.vox"]);
  await page.locator('.tile[title^="all/a"] input').uncheck();
  assert.deepEqual(await scopeAndWords(page), ["Accept 60 selected", "spin"]);
  await page.keyboard.press("Escape");
  for (const file of ["a", "c"]) await page.getByLabel(`Accept ${file}.vox`).check();
  assert.deepEqual(await scopeAndWords(page), ["Accept 2 files, 62 cells", "--file a.vox --file c.vox --prune"]);
  await acceptAndTest(page, folder, 1);
  assert.deepEqual([await files(), await tileNames(page)], [["b.vox"], ["all/b.vox/rest/front"]]);
});

test("a finger on the picture scrolls the page, and two zoom it", chromiumOnly, async (t) => {
  const page = await open(t, path.join(mixedRun(t), "the run/report.html"), phone);
  await pictureShown(page);
  const middle = async () => {
    await page.locator("#canvas").evaluate((canvas) => canvas.scrollIntoView({ block: "center" }));
    const { y, height } = await page.locator("#canvas").boundingBox();
    return y + height / 2;
  };
  const zoom = async () => Number.parseFloat(await page.textContent("#zoom-fit"));
  const fitted = await zoom();
  let y = await middle();
  await touch(page, [[140, y], [100, y]], [[180, y], [220, y]]);
  await page.waitForFunction((wanted) => document.getElementById("zoom-fit").textContent === wanted, `${3 * fitted}\u00d7`);
  await touch(page, [[80, y], [145, y]], [[240, y], [175, y]]);
  await page.waitForSelector("#canvas:not(.zoomed)");
  assert.equal(await zoom(), fitted);

  y = await middle();
  const before = await page.evaluate(() => scrollY);
  await touch(page, [[160, y - 60], [160, y + 60]]);
  await page.waitForFunction((from) => scrollY < from - 50, before);
});

test("ten thousand changed cells stay quick", chromiumOnly, async (t) => {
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
