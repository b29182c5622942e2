// The part of the program that comes after the first screen: when it is slow, and when it fails to come.
import { assert, browserTest, eventually, link, readJson, scenarioOf } from "./rig/index.js";
import { button, notice, pick, screenshot, settled, shows } from "./rig/page.js";
import { rowOf } from "./rig/results.js";

const MISSING = "A part of Headroom could not be downloaded.";
const LESSON = readJson("src/ui/lessons/user-limit.json");
const isLater = (name) => name.endsWith("split_later.wasm");
const charted = (page) => page.locator(".results[data-run=charts]").waitFor({ state: "attached" });

/** Has the host hold the later part back, and gives the function that lets it go. */
function holdBack(site) {
  let letGo;
  const held = new Promise((resolve) => (letGo = resolve));
  site.beforeAnswer = (name) => !isLater(name) || held;
  return letGo;
}

/** Has the host refuse the later part, and gives the function that ends that and forgives the browser's complaints. */
function refuse(site, faults) {
  site.beforeAnswer = (name) => !isLater(name);
  return () => {
    site.beforeAnswer = () => true;
    assert.deepEqual(faults.splice(0).filter((fault) => !/404|WebAssembly|downloaded/.test(fault)), []);
  };
}

browserTest("the first screen is whole, and can be edited, without the later part", async ({ open, site }) => {
  const letGo = holdBack(site);
  const page = await open();
  await charted(page);
  await page.locator(".finding-fix").getByRole("button", { name: /^Apply/ }).first().click();
  await notice(page, "Applied: ");
  await page.getByRole("textbox", { name: "Capacity", exact: true }).fill("37");
  await eventually(async () => assert.equal((await scenarioOf(page)).properties["yarn.scheduler.capacity.root.etl.capacity"], "37"));
  await charted(page);
  letGo();
  await settled(page);
  assert.equal((await rowOf(page, "Summary by queue", "root")).Apps, "5");
});

browserTest("what is asked for before the later part has come is done when it does", async ({ open, site }) => {
  const letGo = holdBack(site);
  const page = await open();
  await button(page, "Remove queue").click();
  await page.getByRole("tab", { name: "Nodes" }).click();
  await page.getByRole("tabpanel").getByText("Loading…").waitFor();
  await button(page, "Export").click();
  await page.getByRole("dialog").getByText("Loading…").waitFor();
  await screenshot(page, "later-loading");
  letGo();
  await page.getByRole("dialog", { name: "Export" }).waitFor();
  await page.keyboard.press("Escape");
  await eventually(async () => assert.equal(await page.evaluate(() => document.activeElement.textContent), "Export"));
  await page.locator('[data-place="node_groups[0].count"] input').waitFor();
  await eventually(async () => assert.equal((await scenarioOf(page)).properties["yarn.scheduler.capacity.root.queues"], "analytics"));
});

browserTest("a later part that fails to come is said, loses nothing, and can be tried again", async ({ open, site, faults }) => {
  const mend = refuse(site, faults);
  const page = await open();
  await page.getByRole("textbox", { name: "Capacity", exact: true }).fill("37");
  await pick(page, "Lessons", "stuck at 10%");
  await notice(page, `${MISSING} Your work is unchanged.`);
  await pick(page, "File", "Save as a file");
  await notice(page, `${MISSING} Check the connection`);
  await page.getByRole("tab", { name: "Work" }).click();
  await page.getByRole("tabpanel").getByText(MISSING).waitFor();
  await button(page, "Plan").click();
  await page.getByRole("dialog").getByText(MISSING).waitFor();
  await screenshot(page, "later-failed");
  mend();
  await page.getByRole("dialog").getByRole("button", { name: "Try again" }).click();
  await page.getByRole("dialog", { name: "Plan" }).waitFor();
  await settled(page);
  assert.equal((await scenarioOf(page)).properties["yarn.scheduler.capacity.root.etl.capacity"], "37");
  await page.waitForFunction(() => navigator.serviceWorker.controller);
});

browserTest("a worker that cannot get the later part says so, and runs again", async ({ open, site, faults }) => {
  const mend = refuse(site, faults);
  site.beforeAnswer = (name) => !isLater(name) || !site.sent.some((file) => isLater(file.name));
  const page = await open();
  await page.locator(".results").getByText(`${MISSING} Your scenario is safe`).waitFor();
  mend();
  await button(page, "Run again").click();
  await settled(page);
  mend();
});

browserTest("a lesson's address is kept if the lessons fail to come", async ({ context, site, faults }) => {
  const mend = refuse(site, faults);
  const page = await context.newPage();
  await page.goto(`${site.url}#lesson.user-limit`);
  await page.getByText(`${MISSING} Reload to try again.`).waitFor();
  mend();
  await page.reload();
  await shows(page, LESSON.name);
});

browserTest("a lesson in a link gives no result away before its panel has come", async ({ open, site }) => {
  const letGo = holdBack(site);
  const page = await open(link({ ...LESSON, lesson: { steps: [{ title: "Look", text: "Only text." }] } }));
  await charted(page);
  assert.ok(await page.locator(".results").isHidden());
  letGo();
  await page.locator(".lesson").getByText("Only text.").waitFor();
  await page.locator(".results").waitFor();
});

browserTest("a link whose scenario cannot be read names the field", async ({ open }) => {
  await notice(await open(link({ ...LESSON, duration_s: "long" })), "scenario.duration_s");
});
