// The seven questions that the planner opens on, and the report that gathers them.
import { assert, assertAccessible, browserTest, downloaded, eventually, scenarioOf } from "./rig/index.js";
import { type } from "./rig/keyboard.js";
import { assertFits, button, clipboard, openPlanner, planner, screenshot, settled } from "./rig/page.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const QUEUES = "yarn.scheduler.capacity.root.";

/** An executor takes 4 GB and runs one task, so a node holds four. */
const job = (name, team, queue, executors, minutes, rest) => ({
  name,
  user: queue,
  team,
  queue,
  spark: {
    properties: { "spark.executor.instances": `${executors}`, "spark.executor.memory": "3700m" },
    stages: [{ count: executors, duration_s: minutes * 60 }],
  },
  ...rest,
});

/** The 15 executors of `load` and its ApplicationMaster need four nodes to end by 06:00, and `etl` has half of 16. */
const NIGHT = {
  version: 1,
  name: "A night",
  duration_s: 86400,
  calendar: { start: "2026-06-01" },
  properties: { [`${QUEUES}queues`]: "etl,bi", [`${QUEUES}etl.capacity`]: "50", [`${QUEUES}bi.capacity`]: "50" },
  node_groups: [{ name: "worker", count: 16, memory_mb: 16384, vcores: 4, price_per_hour: 0.5 }],
  apps: [
    job("load", "data", "etl", 15, 200, { schedule: "0 1 * * *" }),
    job("report", MARKUP, "bi", 3, 80, { schedule: "0 2 * * *", depends_on: ["load"] }),
  ],
  plan: { goals: [{ app: "report", deadline: "06:00" }], trials: 4, compare_types: ["m5.xlarge", "r5.xlarge"] },
};

const card = (page, name) => planner(page).getByRole("region", { name });
const tab = (page, name) => planner(page).getByRole("tab", { name }).click();

/** Fills in a question's form, and gives the headline of its answer. */
async function answer(page, name, fill = async () => {}) {
  await tab(page, "Questions");
  await fill((label) => card(page, name).getByLabel(label, { exact: true }));
  await button(card(page, name), "Answer").click();
  const headline = await page.locator(".plan-report .headline").textContent();
  await screenshot(page, `question-${name.replaceAll(/\W/g, "")}-${page.viewportSize().width}`);
  await assertFits(page, name);
  return headline;
}

browserTest("each question is answered from its form, and one report holds them all", async ({ open, stranger, context }) => {
  const page = await open(NIGHT);
  await settled(page);
  await page.locator(".headline-figures").getByText("1 of 1").waitFor();
  await screenshot(page, "question-results");
  await openPlanner(page);
  await screenshot(page, "question-forms");
  await assertAccessible(page, "the questions");

  // Month 3 has 15 × 1.5³ executors, 51, and an ApplicationMaster: 13 nodes, which are half of 26.
  const forecast = await answer(page, "How many nodes", async (field) => {
    await type(field("Monthly growth"), "50");
    await type(field("Months"), "3");
    await type(field("Lead time"), "30");
  });
  assert.match(forecast, /first missed in month 2 \(2026-08-01\)\. Order \d worker nodes? by 2026-07-02\. Month 3 needs 2[56] nodes/);
  await planner(page).getByText("It has to wait for load-1").waitFor();
  const drop = await answer(page, "Can we drop", (field) => type(field("Nodes to drop"), "6"));
  assert.equal(drop, "Yes: the goals are still met without 6 worker nodes, which saves $2,190 a month.");
  assert.match(await answer(page, "What does each team cost"), /^Of \$5,840 a month, data costs the most/);
  const priced = (dollars) => answer(page, "What does each team cost", (field) => type(field("Price per worker node"), dollars));
  assert.match(await priced("1"), /^Of \$11,680 a month/);
  await priced("0.5");
  assert.match(await answer(page, "missing 06:00"), /It is missed on \d of 4 nights/);
  assert.match(await answer(page, "Why was it late"), /^No run is late\. The closest: “report-1” was due to start at Mon 1 Jun 02:00/);
  assert.match(await answer(page, "Can the queues"), /^Yes: today's settings/);
  const size = await answer(page, "this one job", async (field) => {
    await field("Job").selectOption("load");
    await type(field("Done within"), "4h");
  });
  assert.match(size, /^\$[\d.]+ per run: /);
  await button(planner(page), "Copy").click();
  await eventually(async () => assert.match(await clipboard(page), /^spark-submit --master yarn .*--num-executors/));

  await tab(page, "Report");
  await screenshot(page, "question-choices");
  await planner(page).getByLabel("Can the queues do it").uncheck();
  await button(page, "Make the report").click();
  await eventually(async () => assert.equal(await page.locator(".plan-report .headline").count(), 6));
  await screenshot(page, "question-report");
  await assertAccessible(page, "the report");
  const headlines = await page.locator(".plan-report .headline").allTextContents();
  assert.equal(headlines[0], drop);

  const paper = await context.newPage();
  await paper.setContent((await downloaded(page, () => button(page, "Save the report").click())).text);
  assert.equal(await paper.locator("img, script").count(), 0);
  assert.ok((await paper.locator("main").innerText()).includes(MARKUP));
  const colleague = await stranger(await paper.getByRole("link").getAttribute("href"), { viewport: { width: 320, height: 640 } });
  await eventually(async () => assert.deepEqual(await colleague.locator(".plan-report .headline").allTextContents(), headlines));
  await assertFits(colleague, "the report");
});

browserTest(
  "tuned queues open beside today's, and the planner offers the way back",
  async ({ open }) => {
    const page = await open({ ...NIGHT, node_groups: [{ ...NIGHT.node_groups[0], count: 5 }] });
    await settled(page);
    await screenshot(page, "question-results-320");
    await openPlanner(page);
    await screenshot(page, "question-forms-320");
    assert.equal(await answer(page, "Can the queues"), "Yes: change 1 setting, and the goals are met on today's nodes.");
    await planner(page).getByText("# Rollback: remove the key").waitFor();
    await button(page, "Tuned").click();
    await page.locator(".goals-card").getByText("Met", { exact: true }).waitFor();
    const factor = async () => (await scenarioOf(page)).properties[`${QUEUES}etl.user-limit-factor`];
    await eventually(async () => assert.equal(await factor(), "2"));

    await openPlanner(page, "Questions");
    await button(page, "Return to today's cluster").click();
    await eventually(async () => assert.equal(await factor(), undefined));
    await page.reload();
    await planner(page).getByText("Yes: change 1 setting").waitFor();
  },
  { viewport: { width: 320, height: 640 } },
);
