// The parts of the program that come after the first load: when they are slow, and when they fail to come.
import { assert, browserTest, eventually, link, readJson, scenarioOf } from "./rig/index.js";
import { button, notice, pick, screenshot, settled, shows } from "./rig/page.js";
import { rowOf } from "./rig/results.js";

const MISSING = "A part of Headroom could not be downloaded.";
const LESSON = readJson("src/ui/lessons/user-limit.json");
const isLater = (name) => name.endsWith("split_later.wasm");
const isNext = (name) => name.endsWith(".wasm") && !name.endsWith("page_bg.wasm") && !isLater(name);
const charted = (page) => page.locator(".results[data-run=charts]").waitFor({ state: "attached" });

/** Has the host hold a part back, and gives the function that lets it go. */
function holdBack(site, isHeld = isLater) {
  let letGo;
  const held = new Promise((resolve) => (letGo = resolve));
  site.beforeAnswer = (name) => !isHeld(name) || held;
  return letGo;
}

/** Has the host refuse a part, and gives the function that ends that and forgives the browser's complaints. */
function refuse(site, faults, isRefused = isLater) {
  site.beforeAnswer = (name) => !isRefused(name);
  return () => {
    site.beforeAnswer = () => true;
    assert.deepEqual(faults.splice(0).filter((fault) => !/404|WebAssembly|downloaded/.test(fault)), []);
  };
}

browserTest("the first load alone runs the scenario, and runs it again when capacity is moved", async ({ open, site }) => {
  const letGo = holdBack(site, isNext);
  const page = await open();
  await charted(page);
  const chart = page.getByRole("group", { name: "Chart of Allocation by queue" }).locator("canvas");
  const picture = () => chart.evaluate((canvas) => canvas.toDataURL());
  const before = await picture();
  await screenshot(page, "first-load");
  await page.locator(".queue-drawing").focus();
  for (let step = 0; step < 10; step++) await page.keyboard.press("Shift+ArrowLeft");
  await eventually(async () => assert.equal((await scenarioOf(page)).properties["yarn.scheduler.capacity.root.etl.capacity"], "40"));
  await eventually(async () => assert.notEqual(await picture(), before));
  letGo();
  await settled(page);
  assert.equal(await page.getByRole("textbox", { name: "Capacity", exact: true }).inputValue(), "40");
  assert.ok(await page.locator(".queue-drawing").evaluate((drawing) => drawing === document.activeElement));
});

browserTest("the first load alone says why a scenario is refused, and its field is shown afterwards", async ({ open, site }) => {
  const letGo = holdBack(site, isNext);
  const example = readJson("src/ui/examples/shared-cluster.json");
  const key = "yarn.scheduler.capacity.root.analytics.adhoc.user-limit-factor";
  const page = await open(link({ ...example, properties: { ...example.properties, [key]: "many" } }));
  await page.locator(".run-notes").getByText("`many` is not a number").waitFor();
  await page.locator(".run-notes").getByRole("button", { name: "Show" }).click();
  letGo();
  await page.locator(`[data-place="${key}"] input:focus`).waitFor();
});

browserTest("a next part that fails to come is said where its views would be, and can be tried again", async ({ open, site, faults }) => {
  const mend = refuse(site, faults, isNext);
  const page = await open();
  await page.getByRole("tabpanel").getByText(MISSING).waitFor();
  await screenshot(page, "next-failed");
  mend();
  await page.getByRole("region", { name: "Results" }).getByRole("button", { name: "Try again" }).first().click();
  await page.locator(".finding-fix button").first().waitFor();
  await settled(page);
});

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
