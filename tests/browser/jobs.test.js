// Scheduled jobs: their table, the calendar, and rows by job.
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { cluster, expectScenario, field, openTab, unfold } from "./rig/editors.js";
import { ROOT, assert, assertAccessible, browserTest, downloaded, eventually, headroom, scenarioOf } from "./rig/index.js";
import { type } from "./rig/keyboard.js";
import { assertFits, button, screenshot, settled } from "./rig/page.js";

const FILE = join(ROOT, "tests/engine/jobs/job-table.csv");
const TABLE = readFileSync(FILE, "utf8");

/** The table's first two days, over the change to summer time. */
function twoDays() {
  const week = JSON.parse(headroom("import", FILE, "--start", "2026-03-28", "--time-zone", "Europe/Berlin"));
  return { ...week, duration_s: 2 * 86_400 };
}

async function paste(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("Control+v");
}

browserTest("jobs are pasted, edited in place, undone and saved", async ({ open }) => {
  const page = await open({ ...cluster(), apps: [] });
  await openTab(page, "Work");
  await button(page, "Table of jobs").click();
  const dialog = page.getByRole("dialog");
  await paste(page, TABLE.replaceAll(",", "\t"));
  await dialog.getByText("Pasted 3 rows, with 3 new jobs.").waitFor();
  await dialog.getByText("3 jobs, with 182 apps in 7 d from Mon 1 Jun 00:00, UTC.").waitFor();
  assert.equal((await downloaded(page, () => button(page, "Save as CSV").click())).text, TABLE);

  const deadline = ({ plan }) => plan?.goals[1];
  await type(field(dialog, "Deadline of pageview_daily"), "3 h");
  await page.keyboard.press("ArrowDown");
  await expectScenario(page, deadline, { app: "pageview_daily", within_s: 10_800 });
  await page.keyboard.press("Control+z");
  await expectScenario(page, deadline, { app: "pageview_daily", deadline: "06:00" });

  await field(dialog, "Executors of pageview_daily").focus();
  await paste(page, "10\t2g\n20\t4g\n");
  const executors = ({ apps }) => apps.map((app) => app.spark.properties["spark.executor.instances"]);
  await expectScenario(page, executors, ["64", "10", "20"]);

  await type(field(dialog, "Depends on of webrequest_refine"), "search_index");
  await page.keyboard.press("Enter");
  await dialog.getByText("search_index waits for this job, so neither would ever start.").waitFor();
  await screenshot(page, "job-table");
  await assertAccessible(page);
  await page.setViewportSize({ width: 320, height: 640 });
  await assertFits(page);
  await screenshot(page, "job-table-narrow");
});

browserTest("a week is shown on its calendar, by job or by team", async ({ open }) => {
  const scenario = twoDays();
  const page = await open(scenario);
  await settled(page);
  const rows = (name) => page.getByRole("region", { name, exact: true });
  await rows("Apps of 3 jobs").getByRole("button", { name: "search_index" }).click();
  await page.getByText("Where its time went").click();
  // On Saturday it is due at 02:30. On Sunday there is no such time, so it is due at 03:00, and waits for longer.
  await page.getByText(/“search_index-2” was due to start at Sun 29 Mar 03:00 and completed at Sun 29 Mar 04:43/).waitFor();
  await page.getByRole("group", { name: "Its critical path" }).getByText("webrequest_refine-26").waitFor();
  await screenshot(page, "week-by-job");
  await assertAccessible(page);

  await page.getByLabel("Rows", { exact: true }).selectOption("By team");
  await rows("Apps of 2 teams").waitFor();
  await openTab(page, "Settings");
  await unfold(page, "Calendar");
  await field(page, "Time zone").selectOption("America/New_York");
  await type(field(page, "Start"), "2026-10-31 12:00");
  await page.keyboard.press("Enter");
  await page.getByText("The run is from Sat 31 Oct 12:00 to Mon 2 Nov 11:00.").waitFor();
  await eventually(async () => assert.equal((await scenarioOf(page)).calendar.start, "2026-10-31 12:00"));
  await page.reload();
  await rows("Apps of 2 teams").waitFor();
});

browserTest("a run that outlasts the week is followed to its end, and a job that is not due is not met", async ({ open }) => {
  const job = (name, schedule) => ({ name, user: "etl", queue: "etl", schedule, am: { memory_mb: 1024 }, stages: [{ count: 1, memory_mb: 1024, duration_s: 6 * 3600 }] });
  const properties = { "yarn.scheduler.capacity.root.queues": "etl", "yarn.scheduler.capacity.root.etl.capacity": "100" };
  const apps = [job("weekly", "0 22 * * SUN"), job("monthly", "0 2 15 * *")];
  const goals = apps.map(({ name }) => ({ app: name, deadline: "06:00" }));
  const page = await open({ ...cluster(), properties, apps, duration_s: 7 * 86_400, calendar: { start: "2026-06-01" }, plan: { goals } });
  await page.locator(".goals-card").getByText("Not due", { exact: true }).waitFor();
  await page.getByRole("region", { name: /^Apps/ }).getByRole("button", { name: "weekly" }).first().click();
  await page.getByText("Where its time went").click();
  await page.getByText(/completed at Mon 8 Jun 04:00/).waitFor();
});
