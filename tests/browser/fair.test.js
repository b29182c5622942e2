// The Fair Scheduler on the page: its queues, its file, and the migration from it.
import { PREFIX, cell, cluster, expectScenario, field, openTab, unfold } from "./rig/editors.js";
import { assert, assertAccessible, browserTest, downloaded, drop, eventually, readJson, scenarioOf } from "./rig/index.js";
import { type } from "./rig/keyboard.js";
import { assertFits, button, propertiesOf, screenshot, settled } from "./rig/page.js";

const NARROW = { viewport: { width: 320, height: 700 } };
const before = () => readJson("tests/fair/before-fs2cs.json");
const fileHas = (page, text, has = true) => expectScenario(page, (scenario) => scenario.fair_scheduler_xml.includes(text), has);
const width = async (page, path) => (await cell(page, path).boundingBox()).width;

browserTest("weights are widths, and the form, a drag and Undo change the file in place", async ({ open }) => {
  const page = await open(before());
  await settled(page);
  assert.ok(Math.abs((await width(page, "root.etl")) / (await width(page, "root.adhoc")) - 3) < 0.1);
  assert.equal(await field(page, "User limit factor").count(), 0);
  await page.getByText("Instantaneous fair share").first().waitFor();
  await screenshot(page, "fair-queues");
  await assertAccessible(page);

  await cell(page, "root.etl").click();
  await type(field(page, "Weight"), "1.5");
  await fileHas(page, '<queue name="etl"><weight>1.5</weight><minResources>');
  await type(field(page, "Maximum"), "lots");
  await page.keyboard.press("Enter");
  await page.getByText("Hadoop would refuse this").waitFor();
  await type(field(page, "Maximum"), "16 GB, 16 vcores");
  await page.keyboard.press("Enter");
  await fileHas(page, "<maxResources>16384 mb, 16 vcores</maxResources>");

  await cell(page, "root.adhoc").scrollIntoViewIfNeeded();
  const { x, y, height } = await cell(page, "root.adhoc").boundingBox();
  await page.mouse.move(x, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x - 50, y + height / 2, { steps: 4 });
  await page.mouse.up();
  await fileHas(page, "<weight>1.5</weight>", false);
  for (let step = 0; step < 3; step++) await button(page, "Undo").click();
  await expectScenario(page, (scenario) => scenario.fair_scheduler_xml, before().fair_scheduler_xml);

  await button(page, "Add child").click();
  await eventually(async () => assert.equal(await field(page, "Name").inputValue(), "queue1"));
  await type(field(page, "Name"), "daily");
  await page.keyboard.press("Enter");
  await expectScenario(page, (scenario) => scenario.apps[0].queue, "etl.daily");
  await page.reload();
  await cell(page, "root.etl.daily").waitFor();
  for (const title of ["Preemption", "Users", "Placement rules"]) await unfold(page, title);
  await page.getByText("To the queue that it names, if that queue exists.").scrollIntoViewIfNeeded();
  await screenshot(page, "fair-sections");
});

browserTest("a fault in the file's text is shown with its line, and leads to it", async ({ open }) => {
  const page = await open(before());
  await button(page, "XML").click();
  const text = field(page, "fair-scheduler.xml");
  await text.evaluate((area) => {
    area.focus();
    area.setSelectionRange(area.value.indexOf("3</weight>"), area.value.indexOf("3</weight>"));
  });
  await page.keyboard.type("ab");
  await page.locator(".file-problems").getByText('"ab3" in <weight> is not a number').waitFor();
  await screenshot(page, "fair-text");
  await assertAccessible(page);
  await button(page, "Drawing").click();
  await button(page, "Line 4").click();
  await eventually(async () => assert.match(await text.evaluate((area) => area.value.slice(area.selectionStart, area.selectionEnd)), /^ {2}<queue name="etl">.*<\/queue>$/));
  await button(page, "Undo").click();
  await page.getByText("No problems").waitFor();
});

browserTest("choosing the Fair Scheduler keeps the queues, and shows only its own settings", async ({ open }) => {
  const page = await open(cluster());
  await openTab(page, "Settings");
  await field(page, "Scheduler").selectOption("fair");
  await page.locator('[data-place="yarn.scheduler.fair.preemption"]').waitFor();
  for (const summary of await page.locator(".editors .sections > details > summary").all()) {
    if (!/All properties|upgrade/.test(await summary.textContent())) await summary.click();
  }
  await page.locator('[data-place="yarn.scheduler.fair.assignmultiple"]').waitFor();
  assert.equal(await page.locator(`.editors [data-place^="${PREFIX}"], .editors [data-place*=".monitor."]`).count(), 0);
  await field(page, "Scheduler").scrollIntoViewIfNeeded();
  await screenshot(page, "fair-settings");
  await openTab(page, "Queues");
  await cell(page, "root.p.b").getByText("weight 60").waitFor();
  await openTab(page, "Settings");
  await field(page, "Scheduler").selectOption("capacity");
  await button(page, "Remove the allocation file").click();
  await expectScenario(page, (scenario) => [scenario.properties, scenario.fair_scheduler_xml], [cluster().properties, undefined]);
});

browserTest("an allocation file that is dropped in is exported as it was", async ({ open }) => {
  const page = await open();
  const file = before().fair_scheduler_xml.replace("<allocations>", "<allocations><!-- ours -->");
  await drop(page, { "fair-scheduler.xml": file });
  await page.getByText("under the Fair Scheduler").waitFor();
  await button(page.locator("dialog[open]"), "Import").click();
  await cell(page, "root.etl").waitFor();
  await button(page, "Export").click();
  assert.equal(await button(page, "capacity-scheduler.xml").count(), 0);
  assert.equal((await downloaded(page, () => button(page, "Save fair-scheduler.xml").click())).text, file);
});

browserTest("one button migrates, and the output of fs2cs is compared in the same way", async ({ open }) => {
  const page = await open(before());
  await button(page, "Migrate to Capacity…").click();
  const headline = page.locator(".migrate-result [role=status]");
  await headline.getByText("Every app").waitFor();
  await screenshot(page, "migrate");
  await assertAccessible(page, "the migration");
  await page.getByLabel("For Hadoop").selectOption("3.3.6");
  const saved = await eventually(async () => {
    const { text } = await downloaded(page, () => button(page, "Save capacity-scheduler.xml").click());
    assert.equal((await propertiesOf(page, text))[`${PREFIX}root.etl.capacity`], "60");
    return text;
  });

  await drop(page, { "capacity-scheduler.xml": saved.replace(/(maximum-capacity<\/name>\s*<value>)25/, "$1100") });
  await headline.getByText("more than 15%").waitFor();
  await page.getByText("It is not kept: adhoc may now take 100% of the cluster.").waitFor();
  await screenshot(page, "migrate-own");
  await button(page, "Convert it here instead").click();
  await headline.getByText("Every app").waitFor();

  await button(page, "Open beside today's run").click();
  await expectScenario(page, (scenario) => scenario.properties[`${PREFIX}root.adhoc.maximum-capacity`], "25");
  await settled(page);
  await screenshot(page, "migrate-beside");
  await button(page, "Undo").click();
  await eventually(async () => assert.equal((await scenarioOf(page)).fair_scheduler_xml, before().fair_scheduler_xml));
});

browserTest("the queues, the file and the migration fit a narrow screen", async ({ open }) => {
  const page = await open(before());
  await button(page, "Edit scenario").click();
  await assertFits(page, "the drawing");
  await screenshot(page, "fair-narrow");
  await button(page, "XML").click();
  await assertFits(page, "the file");
  await button(page, "Migrate to Capacity…").click();
  await page.getByText("Every app").first().waitFor();
  await assertFits(page, "the migration");
  await screenshot(page, "migrate-narrow");
}, NARROW);

browserTest("a host that is pasted or typed into the allocation file does not reach the link, and a reload keeps the typed one", async ({ open }) => {
  const page = await open(before());
  await button(page, "XML").click();
  const pasted = before().fair_scheduler_xml.replace("<allocations>", "<allocations><!-- from rm1.corp.example.com -->");
  await page.evaluate((text) => navigator.clipboard.writeText(text), pasted);
  await field(page, "fair-scheduler.xml").press("ControlOrMeta+A");
  await page.keyboard.press("ControlOrMeta+V");
  await fileHas(page, "<!-- from [hidden]");
  await fileHas(page, "rm1.corp", false);
  await page.getByText("has become [hidden]").waitFor();

  await page.keyboard.type("<!-- ask rm2.example.com -->");
  await fileHas(page, "<!-- ask [hidden] -->");
  await page.getByText("The link has [hidden]").waitFor();
  const keepsHost = async () => assert.match(await field(page, "fair-scheduler.xml").inputValue(), /ask rm2\.example\.com -->$/);
  await keepsHost();

  await page.reload();
  await button(page, "XML").click();
  await keepsHost();
  await fileHas(page, "rm2.example", false);
  await button(page, "File").click();
  assert.equal(await page.locator(".recent-entry a").getAttribute("href"), await page.evaluate(() => location.hash));
});
