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
const LONG = { ...STUCK, duration_s: 31 * 86_400, apps: STUCK.apps.map((app) => withStage(app, { count: 10_000_000, duration_s: 5 })) };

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
  const page = await open(LONG);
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
  await page.getByText("Hadoop would refuse the change at 0:01:30, so it is not applied: yarn.").waitFor();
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

/** Sends the page's worker into a loop without end, and gives a promise of its being ended. */
async function hang(page) {
  const [worker] = page.workers();
  const hung = page.waitForEvent("console", (message) => message.text() === "hung");
  await worker.evaluate(() => {
    setTimeout(() => {
      for (console.log("hung"); ; );
    });
  });
  await hung;
  return { ended: new Promise((done) => worker.once("close", done)) };
}

browserTest("an edit replaces a worker that hangs", async ({ open }) => {
  const page = await drawn(await open(STUCK));
  const { ended } = await hang(page);
  await setUserLimitFactor(page, "Q4.Q41", "10");
  await eventually(async () => assert.equal((await rowOf(page, "Summary by queue", "root")).Kills, "30"));
  await ended;
});

browserTest("Stop ends a worker that hangs, and the scenario runs again", async ({ open }) => {
  const page = await open(LONG);
  await page.getByText(/^Running: /).waitFor();
  await page.getByRole("heading", { name: "Allocation by queue" }).waitFor();
  const { ended } = await hang(page);
  await page.getByRole("button", { name: "Stop", exact: true }).click();
  await page.getByText("The simulator did not answer, and has been stopped. Your scenario is safe").waitFor();
  await ended;
  await page.getByRole("button", { name: "Run again" }).click();
  await page.getByRole("progressbar").waitFor();
});

browserTest("a panic in the worker is said with its cause, and the scenario runs again", async ({ open }) => {
  const page = await drawn(await open(FIXED));
  await page.workers()[0].evaluate(() => self.dispatchEvent(new MessageEvent("message", { data: [0, "no such job", "null"] })));
  await page.getByText(/hit an internal error: panicked .*every job is listed/s).waitFor();
  await page.getByRole("button", { name: "Run again" }).click();
  assert.equal((await rowOf(await drawn(page), "Summary by queue", "root")).Kills, "30");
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
