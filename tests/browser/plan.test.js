// The planner's questions, its report and its workers.
import { PHONE, assert, assertAccessible, browserTest, downloaded, eventually, scenarioOf, unlink } from "./rig/index.js";
import { type } from "./rig/keyboard.js";
import { button, openPlanner, planner, settled } from "./rig/page.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const SEARCH_MS = 300_000;

/** A day's jobs. A node holds seven containers, so the 80 tasks of an hour need 6 nodes to end in two waves. */
const DAY = {
  version: 1,
  name: `A day ${MARKUP}`,
  duration_s: 86400,
  properties: {
    "yarn.scheduler.capacity.root.queues": "etl",
    "yarn.scheduler.capacity.root.etl.capacity": "100",
  },
  node_groups: [{ name: "worker", count: 3, memory_mb: 14336, vcores: 4, price_per_hour: 0.2 }],
  apps: [
    {
      name: "load",
      user: "etl",
      queue: "etl",
      am: { memory_mb: 2048 },
      stages: [{ count: 80, memory_mb: 2048, duration_s: 300 }],
      repeat: { count: 4, every_s: 21600 },
    },
  ],
};
const HOUR = { ...DAY, duration_s: 3600, apps: [{ ...DAY.apps[0], repeat: undefined }] };
const planned = (plan) => ({ ...HOUR, plan: { goals: [{ run_s: 700 }], ...plan } });

const field = (within, label) => within.getByLabel(label, { exact: true });
const count = async (page) => (await scenarioOf(page)).node_groups[0].count;

async function openPlan(page, tab) {
  await settled(page);
  await openPlanner(page, tab);
}

/** Clicks a question, and gives the headline of its answer. */
async function ask(page, name) {
  await planner(page).getByRole("button", { name }).click();
  return page.locator(".plan-report .headline").textContent({ timeout: SEARCH_MS });
}

browserTest("a plan keeps owned nodes and survives a loss, and its report stands alone", async ({ open, context }) => {
  const page = await open(DAY);
  await openPlan(page, "Goals");
  await button(page, "Add goal").click();
  const goal = planner(page).getByRole("group", { name: "Goal 1" });
  await field(goal, "Kind").selectOption("Run time");
  await type(field(goal, "Longest run time"), "950");
  await type(field(planner(page), "Nodes you already own in worker"), "3");
  await type(field(planner(page), "Node failures to survive"), "1");
  await field(planner(page), "Number of nodes").check();
  await type(field(planner(page), "From"), "9");
  await planner(page).getByText("the first number must not be above the second").waitFor();
  await type(field(planner(page), "From"), "3");
  await type(field(planner(page), "Price of a node"), "0.25");
  await assertAccessible(page, "the plan's forms");

  // A loss at the end of a wave costs a wave, which leaves time for two on the nodes that remain.
  // Six nodes and one to lose are four more, at $0.25 for 730 hours.
  assert.equal(await ask(page, "Find the cheapest"), "worker: 7 × 14 GB (add 4 to the 3 owned), for $730 more a month.");
  await planner(page).getByText("Proved the cheapest").waitFor();
  await planner(page).getByText("The worst time to lose the nodes is").first().waitFor();
  await assertAccessible(page, "the answer");
  const report = await downloaded(page, () => button(page, "Save the report").click());
  const printed = (await page.pdf({ format: "A4" })).toString("latin1");
  assert.equal(printed.match(/\/Type \/Page\b/g).length, 1);

  await button(page, "Plan 1").click();
  await eventually(async () => assert.equal(await count(page), 7));
  await page.locator(".goals-card").getByText("Met", { exact: true }).waitFor();
  await button(page, "Undo").click();
  await page.locator(".goals-card").getByText("Missed", { exact: true }).waitFor();

  const paper = await context.newPage();
  await paper.setContent(report.text);
  assert.equal(await paper.locator("img, script").count(), 0);
  for (const text of [MARKUP, "$730 more a month", "1 node lost at the worst moment", "HDFS, disks and the network"]) {
    assert.ok((await paper.locator("main").innerText()).includes(text), text);
  }
  const href = await paper.getByRole("link").getAttribute("href");
  assert.equal(unlink(new URL(href).hash).pinned.node_groups[0].count, 3);
  const colleague = await open(href);
  await colleague.locator(".goals-card").getByText("Met", { exact: true }).waitFor();
  await colleague.getByText("Settings that differ").waitFor();
  assert.equal(await count(colleague), 7);
});

browserTest("an answer outlives its view, and says when it is stale", async ({ open }) => {
  const page = await open(planned({ counts: { worker: [1, 4] } }));
  await openPlan(page, "Goals");
  assert.equal(await ask(page, "Find the cheapest"), "No candidate meets the goals.");
  await planner(page).getByText(/The closest: the goal “All apps done within 11 min 40 s” is missed.*main reason for waiting/).waitFor();
  await page.locator(".plan-plot .best").click();
  await eventually(async () => assert.equal(await count(page), 4));
  await openPlan(page);
  await button(page, "The closest").waitFor();
  assert.equal(await button(page, "Ask again").count(), 0);

  await planner(page).getByRole("tab", { name: "Goals" }).click();
  await type(field(planner(page), "To"), "6");
  await planner(page).getByRole("tab", { name: "Answer" }).click();
  await eventually(async () => assert.equal(unlink(await page.evaluate(() => location.hash)).view.question, undefined));
  await button(page, "Ask again").click();
  await planner(page).getByText("worker: 6 × 14 GB, for $876 a month.").waitFor();
});

browserTest(
  "each ready question is one click, on a phone and without goals",
  async ({ open }) => {
    const page = await open(HOUR);
    await openPlan(page);
    const again = async (name) => {
      await planner(page).getByRole("tab", { name: "Questions" }).click();
      return ask(page, name);
    };
    // Three nodes run 20 tasks at once, so the 80 fill four waves exactly.
    assert.equal(await ask(page, "How much can this load grow"), "There is no room to grow: a goal is missed at +5%.");
    assert.equal(await again("What if a node"), "The goals are met in 1 of 4 cases.");
    assert.match(await again("m4.xlarge, m4.2xlarge or a mix"), /for \$438 a month\.$/);
    assert.ok(await planner(page).evaluate((element) => element.scrollWidth <= element.clientWidth));
  },
  PHONE,
);

browserTest("a sweep is a curve or a heat map, and a click opens a point", async ({ open }) => {
  const page = await open(planned({}));
  await openPlan(page, "Sweep");
  const [first, second] = ["First", "Second"].map((nth) => page.getByRole("group", { name: `${nth} setting` }));
  await type(field(first, "Values"), "4 to 7");
  await assertAccessible(page, "the sweep's form");
  assert.equal(await ask(page, "Run the sweep"), "The goals are met in 2 of 4 points.");
  assert.equal(await page.locator(".plan-plot .mark").count(), 4);

  await planner(page).getByRole("tab", { name: "Sweep" }).click();
  await type(second.getByLabel("Or any property's key"), "apps[0].stages[0].count");
  await type(field(second, "Values"), "40, 80");
  assert.equal(await ask(page, "Run the sweep"), "The goals are met in 6 of 8 points.");
  await assertAccessible(page, "a heat map");
  await eventually(async () => assert.equal(unlink(await page.evaluate(() => location.hash)).view.question.axes.length, 2));
  await page.reload();
  await planner(page).getByText("met in 6 of 8 points").waitFor();
  await button(page, "Back to the results").click();
  await page.getByRole("region", { name: "The planner's answer" }).getByText("met in 6 of 8 points").waitFor();
  await button(page, "Details").click();
  await field(planner(page), "Plot").selectOption("Cost of all nodes per month");
  await page.locator(".heat-map").getByRole("button", { name: "$730" }).first().click();
  await eventually(async () => {
    const { node_groups, apps } = await scenarioOf(page);
    assert.deepEqual([node_groups[0].count, apps[0].stages[0].count], [5, 40]);
  });
});

browserTest("Stop ends the planner's workers, and a crash of one is said", async ({ open }) => {
  // No cluster ends a task of 300 s in 100, so the search goes on for its 20,000 candidates.
  const properties = { "yarn.scheduler.capacity.maximum-applications": Array.from({ length: 99 }, (_, n) => `${n + 50}`) };
  const page = await open({ ...DAY, plan: { goals: [{ run_s: 100 }], counts: { worker: [1, 400] }, properties } });
  await openPlan(page);
  const cores = await page.evaluate(() => navigator.hardwareConcurrency);
  const started = async () => {
    await planner(page).getByRole("tab", { name: "Goals" }).click();
    await button(page, "Find the cheapest").click();
    await eventually(() => assert.ok(page.workers().length > Math.min(cores, 6)));
  };
  await started();
  await button(page, "Stop").click();
  await planner(page).getByText("The search was stopped early").waitFor();
  await eventually(() => assert.equal(page.workers().length, 1));

  await started();
  const trap = () => self.reportError(new WebAssembly.RuntimeError("unreachable"));
  await eventually(async () => {
    await page.workers().at(-1).evaluate(trap).catch(() => {});
    await planner(page).getByText("workers crashed").waitFor({ timeout: 2000 });
  });
  await eventually(() => assert.equal(page.workers().length, 1));
});
