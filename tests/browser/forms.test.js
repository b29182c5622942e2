// The editors of nodes, work and settings.
import { PREFIX, cluster, expectContainers, expectFocus, expectProperties, expectScenario, field, greedy, openTab, unfold } from "./rig/editors.js";
import { assert, assertAccessible, browserTest, eventually } from "./rig/index.js";
import { type } from "./rig/keyboard.js";

const group = (page, name) => page.getByRole("group", { name, exact: true });

browserTest("a pool from the catalogue adds its memory to the run", async ({ open }) => {
  const page = await open(cluster());
  await openTab(page, "Nodes");
  await page.getByRole("button", { name: "Add pool" }).click();
  await page.getByRole("button", { name: "m4.2xlarge" }).click();
  await expectFocus(field(page, "Nodes").last());
  await type(field(page, "Nodes").last(), "2");
  await page.getByText("12 nodes · 160 GB · 96 vcores").waitFor();
  // Half of 160 GB, and the one container by which Hadoop lets a user pass the limit.
  await expectContainers(page, 81);
  const width = async (pool) => (await page.locator(".boxes").nth(pool).locator("i").first().boundingBox()).width;
  assert.equal(Math.round((await width(1)) / (await width(0))), 3);

  await field(page, "Machine").click();
  await expectFocus(page.getByRole("dialog", { name: "Choose a machine" }).getByRole("searchbox"));
  await page.keyboard.type("m4.xlarge");
  await page.keyboard.press("Enter");
  await type(field(page, "Nodes").last(), "19991");
  await page.getByText("20,001 nodes are over the limit of 20,000").waitFor();
  await expectScenario(page, ({ node_groups: [, pool] }) => [pool.count, pool.memory_mb], [2, 14336]);
});

browserTest("a pool gets a label and a custom resource, and a queue a share of it", async ({ open }) => {
  const page = await open(cluster());
  await openTab(page, "Nodes");
  await page.getByRole("button", { name: "Duplicate pool" }).click();
  await expectFocus(field(page, "Name"));
  await unfold(page, "Custom resources");
  await type(field(page, "Declare a resource"), "yarn.io/gpu");
  await page.keyboard.press("Enter");
  await type(field(page, "yarn.io/gpu"), "4");
  await unfold(page, "Label and racks");
  await type(field(page, "Node label"), "gpu");
  await field(page, "Shared label").check();
  await assertAccessible(page, "the pools");
  await page.getByRole("button", { name: "Divide these nodes among queues" }).click();
  await page.getByRole("button", { name: "Give it a share" }).click();
  await expectProperties(page, { "root.a.accessible-node-labels.gpu.capacity": "100" });
  await expectScenario(page, (scenario) => [scenario.node_groups[1].resources, scenario.shared_labels], [{ "yarn.io/gpu": 4 }, ["gpu"]]);
  await page.getByText("Guaranteed 100 GB, 80 vcores, 40 yarn.io/gpu").waitFor();
});

browserTest("the stages of a replayed Spark app count executors", async ({ open }) => {
  const stages = [{ count: 3, memory_mb: 1024, duration_s: 10 }];
  const observed = { memory_mb_s: 40_960, framework: "spark" };
  const page = await open({ ...cluster(), apps: [{ name: "load", user: "ann", queue: "a", am: { memory_mb: 1024 }, stages, observed }] });
  await openTab(page, "Work");
  await type(field(group(page, "Stage 1"), "Executors"), "12");
  await expectScenario(page, (scenario) => scenario.apps[0].stages[0].count, 12);
});

browserTest("an app is added, sized, repeated and removed", async ({ open }) => {
  const page = await open({ ...cluster(), apps: [] });
  await openTab(page, "Work");
  await page.getByRole("button", { name: "Add app" }).click();
  await expectFocus(field(page, "Name"));
  await field(page, "Queue").selectOption("b");
  await type(field(group(page, "Stage 1"), "Tasks"), "2");
  await type(field(group(page, "Stage 1"), "Task duration"), "3");
  await type(field(group(page, "Stage 1"), "Memory"), "1500");
  await page.getByText("Asks for 1,500 MB, and is granted 2 GB").waitFor();
  await page.getByRole("button", { name: "Add stage" }).click();
  await field(page, "Repeat it").check();
  await type(field(page, "Number of apps"), "3");
  await type(field(page, "Interval"), "15");
  // Each of three apps has a master and two stages of two tasks.
  await expectContainers(page, 15);

  await type(field(page, "Interval"), "soon");
  await page.getByText("Enter a time in whole seconds").waitFor();
  await assertAccessible(page, "the work");
  await expectScenario(page, ({ apps }) => apps[0].repeat, { count: 3, every_s: 15 });
  await page.getByRole("button", { name: "Remove stage 1" }).click();
  await expectContainers(page, 9);
  await page.getByRole("button", { name: "Remove app" }).click();
  await page.getByText("No apps yet").waitFor();
});

browserTest("100,000 apps scroll and can be searched", async ({ open }) => {
  const apps = Array.from({ length: 100_000 }, (_, index) => ({ ...greedy(`job${index}`, "a"), submit_s: 99, stages: [] }));
  const page = await open({ ...cluster(), apps });
  await openTab(page, "Work");
  const list = page.getByRole("listbox", { name: "Apps" });
  await list.evaluate((element) => element.scrollTo(0, 32 * 50_000));
  await list.getByText("job50003").click();
  await page.keyboard.press("End");
  await list.getByText("job99999").waitFor();
  assert.ok((await list.getByRole("option").count()) < 12);
  await type(field(page, "Find by name, user or queue"), "JOB7777");
  await page.getByText("11 of 100,000 entries").waitFor();
  await list.getByText("job77773").click();
  await eventually(async () => assert.equal(await field(page, "Name").inputValue(), "job77773"));
});

browserTest("preemption, mappings, later changes and any key are set in Settings", async ({ open }) => {
  const page = await open(cluster());
  await openTab(page, "Settings");
  await field(page, "Preemption").check();
  await unfold(page, "Preemption's timing");
  await type(field(page, "Wait before the kill"), "1000");
  const wait = "yarn.resourcemanager.monitor.capacity.preemption.max_wait_before_kill";
  await expectScenario(page, ({ properties }) => [properties["yarn.resourcemanager.scheduler.monitor.enable"], properties[wait]], ["true", "1000"]);

  await unfold(page, "Queue mappings");
  await type(field(page, "Map a user to the selected queue"), "bob");
  await page.keyboard.press("Enter");
  await expectFocus(field(page, "Queue mappings"));
  await unfold(page, "Changes while it runs");
  await page.getByRole("button", { name: "Add change" }).click();
  await type(field(page, "At second"), "30");
  await type(field(page, "New key"), `${PREFIX}root.a.user-limit-factor`);
  await page.keyboard.press("Enter");
  await type(field(page, `${PREFIX}root.a.user-limit-factor`), "1.5");
  await expectContainers(page, 76);

  await unfold(page, "All properties");
  await type(field(page, "New property"), `${PREFIX}maximum-applications`);
  await page.keyboard.press("Enter");
  await type(field(page, `${PREFIX}maximum-applications`), "77");
  await expectProperties(page, { "maximum-applications": "77", "queue-mappings": "u:bob:a" });
  await assertAccessible(page, "the settings");
});

browserTest("hostile names stay text", async ({ open }) => {
  const name = "<img src=x onerror=alert(1)>\"'";
  const page = await open(cluster());
  for (const tab of ["Queues", "Nodes", "Work"]) {
    await openTab(page, tab);
    await type(field(page, "Name"), name);
    await page.keyboard.press("Enter");
    await page.locator(".details h2", { hasText: name }).waitFor();
    assert.equal(await page.locator(".editors img").count(), 0);
  }
  await expectScenario(page, ({ apps, node_groups }) => [apps[0].name, apps[0].queue, node_groups[0].name], [name, name, name]);
  await expectContainers(page, 51);
});
