// The three ways in, the queue that the form opens on, and the table of all queues.
import { join } from "node:path";

import { cluster, expectFocus, expectProperties, expectScenario, field, greedy } from "./rig/editors.js";
import { ROOT, assert, assertAccessible, browserTest, eventually, link, readJson } from "./rig/index.js";
import { type } from "./rig/keyboard.js";
import { assertFits, button, planner, settled } from "./rig/page.js";

const NARROW = { viewport: { width: 320, height: 640 } };
const STUCK_IN_C = { ...cluster(), apps: [greedy("first", "c")] };

const welcome = (page) => page.getByRole("complementary", { name: "Welcome" });
const formIsOf = (page, path) => eventually(async () => assert.equal(await page.locator(".details h2").textContent(), path));
const hasFix = (page) => page.getByRole("button", { name: /^Apply/ }).first().waitFor();

browserTest("a new visitor has three ways in, above a chart that is in sight", async ({ open, stranger }) => {
  const page = await open();
  await settled(page);
  const chart = await page.locator(".time-chart").first().boundingBox();
  assert.ok(chart.y + chart.height <= page.viewportSize().height);
  await button(welcome(page), "Fix a queue").click();
  await page.getByRole("dialog", { name: "Import" }).waitFor();
  await page.keyboard.press("Escape");
  await button(welcome(page), "Plan capacity").click();
  await planner(page).waitFor();
  assert.ok(await welcome(await open()).isHidden(), "it is offered again");

  const student = await stranger("", NARROW);
  await assertFits(student);
  await welcome(student).getByRole("link", { name: "Learn" }).click();
  await student.getByRole("region", { name: "Lesson" }).waitFor();
  assert.ok(await welcome(student).isHidden());
}, { viewport: { width: 1280, height: 720 } });

browserTest("the keyboard's focus goes to the preview of the chosen files, and then to the results", async ({ open }) => {
  const page = await open();
  page.on("filechooser", (chooser) => chooser.setFiles(join(ROOT, "tests/browser/files/capacity-scheduler.xml")));
  await button(welcome(page), "Fix a queue").press("Enter");
  await button(page, "Choose files").press("Enter");
  await expectFocus(page.locator(".import-summary"));
  await button(page.getByRole("dialog"), "Import").press("Enter");
  await expectFocus(page.locator(".results-pane"));
});

browserTest("someone who opens a link, or comes back to their work, is offered none", async ({ open }) => {
  const page = await open(cluster());
  assert.ok(await welcome(page).isHidden());
  await type(field(page, "Capacity"), "40");
  await expectProperties(page, { "root.a.capacity": "40" });
  const again = await open();
  await expectProperties(again, { "root.a.capacity": "40" });
  assert.ok(await welcome(again).isHidden());
});

browserTest("the form opens on the top finding's queue, unless a link has chosen another", async ({ open }) => {
  const page = await open(STUCK_IN_C);
  await formIsOf(page, "root.p.c");
  assert.ok(await page.getByRole("region", { name: "Selection" }).isHidden());
  await type(field(page, "User limit factor"), "2");
  await expectProperties(page, { "root.p.c.user-limit-factor": "2" });

  const chosen = await open(link(STUCK_IN_C, { view: { selection: { queue: "root.p.b" } } }));
  await hasFix(chosen);
  await formIsOf(chosen, "root.p.b");
});

browserTest("the table edits any queue key by key, and each cell is one step of undo", async ({ open }) => {
  const scenario = cluster({ "root.p.c.priority": "3" });
  const page = await open(scenario);
  await button(page, "Table").click();
  await type(field(page, "Capacity of root.p.b"), "12.5%");
  await expectProperties(page, { "root.p.b.capacity": "12.5", "root.p.c.capacity": "87.5" });
  await expectFocus(field(page, "Capacity of root.p.b"));
  await type(field(page, "User limit factor of root.a"), "1.5");
  await page.getByText("1 user: at most 75 GB").waitFor();
  await type(field(page, "Queue priority of root.p.c"), "");
  await expectProperties(page, { "root.a.user-limit-factor": "1.5", "root.p.c.priority": undefined });
  await expectFocus(field(page, "Queue priority of root.p.c"));
  assert.equal(await field(page, "User limit factor of root.p").count(), 0);

  await type(field(page, "Capacity of root.a"), "1000");
  await page.getByText("It is still 50.").waitFor();
  await assertAccessible(page);
  await page.keyboard.press("Escape");
  for (let step = 0; step < 3; step++) await page.keyboard.press("Control+z");
  await expectScenario(page, (present) => present, scenario);
  assert.equal(await field(page, "Capacity of root.p.b").inputValue(), "60");
  assert.ok(await button(page, "Undo").isDisabled());

  await button(page.locator(".editors"), "root.p.c").click();
  await formIsOf(page, "root.p.c");
});

browserTest("on a narrow screen the editors open at their top, and the table scrolls by itself", async ({ open }) => {
  const page = await open(cluster());
  await settled(page);
  const scrolledPx = () => page.evaluate(() => scrollY);
  await page.evaluate(() => scrollTo(0, 200));
  await button(page, "Edit scenario").click();
  await eventually(async () => assert.equal(await scrolledPx(), 0));
  await button(page, "Table").click();
  await field(page, "Ordering policy of root.p.c").selectOption("fair");
  await expectProperties(page, { "root.p.c.ordering-policy": "fair" });
  await assertFits(page);
  await assertAccessible(page);
}, NARROW);

browserTest("under the Fair Scheduler the table edits the allocation file", async ({ open }) => {
  const scenario = readJson("tests/fair/weights.json");
  const page = await open(scenario);
  await button(page, "Table").click();
  await type(field(page, "Weight of root.adhoc"), "2.5");
  const xml = scenario.fair_scheduler_xml.replace("<weight>1<", "<weight>2.5<");
  await expectScenario(page, (present) => present.fair_scheduler_xml, xml);
  await expectFocus(field(page, "Weight of root.adhoc"));
  assert.equal(await field(page, "Weight of root").count(), 0);
  await assertAccessible(page);
  await button(page, "Undo").click();
  await expectScenario(page, (present) => present.fair_scheduler_xml, scenario.fair_scheduler_xml);
  await button(page.locator(".editors"), "root.etl").click();
  await page.getByRole("region", { name: "Selected queue" }).getByRole("heading", { name: "root.etl" }).waitFor();
});
