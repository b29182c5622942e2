// The engine in its worker: the same decisions as natively, and what the page says when a run goes wrong.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { launch } from "./rig/browser.js";
import { DIST, ROOT, assert, browserTest, downloaded, eventually, headroom, link, readJson, scenarioOf } from "./rig/index.js";
import { drawn, rowOf, setUserLimitFactor } from "./rig/results.js";
import { serve } from "./rig/server.js";

const STUCK = readJson("tests/cases/lesson-user-limit-stuck.json");
const FIXED = readJson("tests/cases/lesson-user-limit-fixed.json");

const decisions = async (page) => (await downloaded(page, () => page.getByRole("button", { name: "Decision log" }).click())).text;
const withStage = (app, stage) => ({ ...app, stages: [{ ...app.stages[0], ...stage }] });

browserTest("wasm gives Hadoop's log, and the native one where chance has a part", async ({ open }) => {
  const hadoops = readFileSync(join(ROOT, "tests/cases/lesson-user-limit-fixed.csv"), "utf8");
  assert.equal(await decisions(await drawn(await open(FIXED))), hadoops);

  const spread = { count: 30, duration_s: 40, duration_spread: { shape: "lognormal", stddev_s: 25 } };
  const apps = FIXED.apps.map((app) => ({ ...withStage(app, spread), repeat: { count: 12, every_s: 35, pattern: "random" } }));
  const [scenario, folder] = [{ ...FIXED, seed: 7, apps }, mkdtempSync(join(tmpdir(), "headroom-"))];
  writeFileSync(join(folder, "chance.json"), JSON.stringify(scenario));
  const native = headroom("run", join(folder, "chance.json"), "--decisions");
  rmSync(folder, { recursive: true });
  assert.ok(native.split("\n").length > 500);
  assert.equal(await decisions(await drawn(await open(scenario))), native);
});

browserTest("a long run shows its progress and what it has, and can be stopped", async ({ open }) => {
  const apps = STUCK.apps.map((app) => withStage(app, { count: 10_000_000, duration_s: 5 }));
  const page = await open({ ...STUCK, duration_s: 31 * 86_400, apps });
  await page.getByRole("progressbar").waitFor();
  await page.getByRole("heading", { name: "Allocation by queue" }).waitFor();
  await page.getByRole("button", { name: "Stop", exact: true }).click();
  await page.getByText(/^Stopped at /).waitFor();
  assert.equal((await rowOf(await drawn(page), "Summary by queue", "root")).Apps, "3");
  await page.getByRole("button", { name: "Run again" }).click();
  await page.getByRole("progressbar").waitFor();
});

browserTest("a refused configuration and a refused change are said", async ({ open }) => {
  const refused = await open(readJson("tests/cases/mixed-capacity-modes.json"));
  await refused.getByText("Hadoop would refuse this configuration, so nothing runs.").waitFor();

  const changes = [{ at_s: 90, properties: { "yarn.scheduler.capacity.root.Q1.capacity": "21" } }];
  const page = await drawn(await open({ ...STUCK, changes }));
  await page.getByText("Hadoop would refuse the change at 1:30").waitFor();
});

browserTest("after a fault in the worker the scenario is kept, and an edit runs again", async ({ open, faults }) => {
  const page = await drawn(await open(STUCK));
  const closed = new Promise((done) => page.workers()[0].once("close", done));
  await page.workers()[0].evaluate(() => void setTimeout(() => JSON.parse("a fault")));
  await page.getByText(/The simulator stopped: .* Your scenario is safe/).waitFor();
  await closed;
  assert.deepEqual((await scenarioOf(page)).properties, STUCK.properties);

  await setUserLimitFactor(page, "Q4.Q41", "10");
  await eventually(async () => assert.equal((await rowOf(page, "Summary by queue", "root")).Kills, "30"));
  assert.deepEqual(faults.splice(0).filter((fault) => !fault.includes("a fault")), []);
});

test("a worker that runs out of memory says so, and a smaller run then works", { timeout: 600_000 }, async (t) => {
  const site = await serve(DIST);
  const browser = await launch([`--js-flags=--wasm-max-mem-pages=${(48 << 20) / 65_536}`]);
  t.after(() => browser.close().then(site.close));
  const page = await browser.newPage();
  const crowd = { ...STUCK.apps[0], repeat: { count: 300_000, every_s: 0 } };
  await page.goto(site.url + link({ ...STUCK, apps: [crowd] }));
  await page.getByText("The simulator ran out of memory. Your scenario is safe").waitFor({ timeout: 120_000 });

  await page.goto(site.url + link(FIXED));
  assert.equal((await rowOf(await drawn(page), "Summary by queue", "root")).Kills, "30");
});
