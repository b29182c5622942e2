// Three people's work, from the first screen to what they leave with. With $SCREENSHOTS naming a folder,
// each step is saved there.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { PHONE, ROOT, assert, browserTest, downloaded, eventually, readJson, scenarioOf } from "./rig/index.js";
import { type } from "./rig/keyboard.js";
import { measured, predict, present, set, ticked, ticks } from "./rig/lessons.js";
import { assertFits, button, clipboard, notice, openPlanner, planner, propertiesOf, screenshot, settled } from "./rig/page.js";
import { rowOf } from "./rig/results.js";

const FILES = join(ROOT, "tests/browser/files");
const FACTOR = "yarn.scheduler.capacity.root.reports.user-limit-factor";

const dialog = (page) => page.getByRole("dialog");
const field = (within, label) => within.getByLabel(label, { exact: true });

/** Picks files of `files/` in the import dialog, and describes one pool of nodes. */
async function bring(page, names, pool) {
  await button(page, "Import").click();
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), dialog(page).getByText("Choose files").click()]);
  await chooser.setFiles(names.map((name) => join(FILES, name)));
  await field(dialog(page), "Nodes").selectOption("One pool of equal nodes");
  for (const [label, value] of Object.entries(pool)) await type(field(dialog(page), label), String(value));
}

async function confirm(page) {
  await button(dialog(page), "Import").click();
  await notice(page, "Imported");
  await settled(page);
}

browserTest("an operator imports a configuration, finds why a queue starves, and exports the fix", async ({ open }) => {
  const page = await open();
  const findings = page.getByRole("region", { name: "Findings" });
  await findings.getByRole("button", { name: /^Apply/ }).first().waitFor();
  await screenshot(page, "operator-1-first-screen");
  await bring(page, ["capacity-scheduler.xml", "morning.csv"], { Count: 10, Memory: 10240 });
  await dialog(page).getByText("3 queues (etl, adhoc, reports), 10 nodes with 100 GB").waitFor();
  assert.equal(await dialog(page).getByText("are assumed").count(), 0);
  await screenshot(page, "operator-2-preview");
  await confirm(page);

  // Of 100 GB, "load" holds 21 with its master. The user limit is 10 GB, which Hadoop lets one container pass.
  await findings.getByRole("button", { name: /“month-end” waits .* for the user limit of reports while 68 GB is idle/ }).click();
  await findings.getByText("user-limit-factor 1 × the guarantee of 10 GB").waitFor();
  const lasting = findings.locator(".fix").filter({ hasText: "Permanent fix" });
  await lasting.waitFor();
  await screenshot(page, "operator-3-cause");

  // Ten tasks at a time are four waves of two minutes. With the maximum over the capacity, 10, they are one.
  const doneMinute = async () => (await rowOf(page, "Summary by queue", "reports"))["Last completion"].slice(0, "0:00".length);
  assert.equal(await doneMinute(), "0:08");
  await lasting.getByRole("button", { name: "Apply: Set user-limit-factor of reports to 10" }).click();
  await findings.getByText("This run is healthy").waitFor();
  assert.equal(await doneMinute(), "0:02");
  await screenshot(page, "operator-4-mended");

  await button(page, "Export").click();
  await dialog(page).getByRole("row", { name: /root.reports.user-limit-factor.*not set.*10.*refreshQueues/ }).waitFor();
  assert.equal(await dialog(page).locator("tbody tr").count(), 1);
  await screenshot(page, "operator-5-export");
  await button(page, "capacity-scheduler.xml").click();
  const { text } = await downloaded(page, () => button(page, "Save capacity-scheduler.xml").click());
  assert.deepEqual(await propertiesOf(page, text), { ...(await propertiesOf(page, readFileSync(join(FILES, "capacity-scheduler.xml"), "utf8"))), [FACTOR]: "10" });
});

browserTest("a planner sizes a pool for a day's jobs, and a colleague opens the answer", async ({ open, stranger }) => {
  const page = await open();
  await bring(page, ["day.csv"], { Count: 3, Memory: 15360 });
  await field(dialog(page), "Keep the present queues and settings").uncheck();
  await screenshot(page, "planner-1-preview");
  await confirm(page);
  await openPlanner(page, "Goals");
  await button(page, "Add goal").click();
  await field(planner(page), "Kind").selectOption("Run time");
  await type(field(planner(page), "Longest run time"), "700");
  await field(planner(page), "Number of nodes").check();
  await type(field(planner(page), "To"), "20");
  await type(field(planner(page), "Price of a node"), "0.25");
  await screenshot(page, "planner-2-question");
  await button(page, "Find the cheapest").click();

  // A node holds 7 tasks. The largest job's 80 must end in two waves of 300 s, which takes 6 nodes: at $0.25 for 730 hours.
  const answer = /6 × 15 GB, for \$1,095 a month/;
  await planner(page).getByText(answer).waitFor();
  await planner(page).getByText("Proved the cheapest").waitFor();
  await screenshot(page, "planner-3-answer");
  await button(page, "Copy the link").click();
  await notice(page, "Link to the answer copied");

  const colleague = await stranger(await clipboard(page), PHONE);
  const card = (page) => page.getByRole("region", { name: "The planner's answer" });
  await card(colleague).getByText(answer).waitFor();
  await colleague.locator(".goals-card").getByText("Met", { exact: true }).waitFor();
  assert.equal((await scenarioOf(colleague)).node_groups[0].count, 6);
  await screenshot(colleague, "planner-4-received");
  await button(colleague, "Details").tap();
  await planner(colleague).getByRole("row", { name: /^Today/ }).waitFor();
  await screenshot(colleague, "planner-5-details");

  await page.reload();
  await planner(page).getByText(answer).waitFor();
  await eventually(async () => assert.equal((await scenarioOf(page)).node_groups[0].count, 3));
});

/** Plays the lesson on show to its end. */
async function play(page, name) {
  const { steps } = readJson(`src/ui/lessons/${name}.json`).lesson;
  for (const [index, step] of steps.entries()) {
    await present(page).getByRole("heading", { name: step.title }).waitFor();
    await measured(page);
    assert.equal(await ticks(page), index, `"${step.title}" is ticked before the learner acts`);
    if (step.predict) await predict(page, index % step.predict.choices.length);
    for (const control of step.controls ?? []) await set(page, control);
    await ticked(page, index + 1);
    await present(page).getByText(/^Allocation/).waitFor();
    await assertFits(page, step.title);
    await screenshot(page, `student-${name}-${index + 1}`);
    await button(page, index + 1 < steps.length ? "Next step" : "Finish").tap();
  }
  await page.getByText("Lesson complete").waitFor();
}

const student = async ({ open }) => {
  const page = await open();
  await settled(page);
  await page.getByRole("button", { name: /^Apply/ }).waitFor();
  await screenshot(page, "student-first-screen");
  const played = [];
  for (let link = page.getByRole("link", { name: "Learn", exact: true }); (await link.count()) > 0; link = page.getByRole("link", { name: /^Next: / })) {
    const name = (await link.getAttribute("href")).replace("#lesson.", "");
    await link.tap();
    await play(page, name);
    played.push(`${name}.json`);
  }
  assert.deepEqual(played.sort(), readdirSync(join(ROOT, "src/ui/lessons")).filter((file) => file.endsWith(".json")).sort());
};
browserTest("a student takes every lesson on a phone, each leading to the next", student, PHONE);
