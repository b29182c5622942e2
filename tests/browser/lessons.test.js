// Every lesson, played to its end as a student on a phone would; and a lesson written by a teacher.
import { readdirSync } from "node:fs";
import { join } from "node:path";

import { PHONE, ROOT, assert, browserTest, eventually, readJson, scenarioOf, unlink } from "./rig/index.js";
import { button, clipboard, notice, pick, settled } from "./rig/page.js";

const FOLDER = "src/ui/lessons";
const NAMES = readdirSync(join(ROOT, FOLDER)).filter((file) => file.endsWith(".json")).map((file) => file.slice(0, -5));

const present = (page) => page.locator(".lesson [aria-current=step]");
const ticks = (page) => page.locator(".lesson-steps > .done").count();
const ticked = (page, count) => eventually(async () => assert.equal(await ticks(page), count));

async function predict(page, choice) {
  assert.ok(await page.locator(".results").isHidden(), "results show before the prediction");
  assert.equal(await present(page).locator(".field, .goal, .callout").count(), 0, "the fix shows before the prediction");
  await present(page).locator(".choice").nth(choice).click();
  await page.locator(".results").waitFor();
}

async function set(page, { setting, solution }) {
  const control = present(page).locator(`[data-place="${setting}"]`).locator("input, select");
  const type = await control.evaluate((element) => element.type);
  if (type === "checkbox") await control.setChecked(String(solution) === "true");
  else if (type === "text") await control.fill(String(solution));
  else await control.selectOption(String(solution));
}

/** Waits until the step's checks have their figures, so that it would be ticked by now if it were going to be. */
async function measured(page) {
  await settled(page);
  await eventually(async () => assert.equal(await present(page).getByText("No figure").count(), 0));
}

for (const name of NAMES) {
  const { steps } = readJson(`${FOLDER}/${name}.json`).lesson;
  const play = async ({ open }) => {
    const page = await open(`#lesson.${name}`);
    for (const [index, step] of steps.entries()) {
      await present(page).getByRole("heading", { name: step.title }).waitFor();
      await measured(page);
      assert.equal(await ticks(page), index, `"${step.title}" is ticked before the learner acts`);
      if (step.predict) await predict(page, index % step.predict.choices.length);
      for (const control of step.controls ?? []) await set(page, control);
      await ticked(page, index + 1);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 375), "the page scrolls sideways");
      await button(page, index + 1 < steps.length ? "Next step" : "Finish").click();
    }
    await page.getByText("Lesson complete").waitFor();
  };
  browserTest(`the lesson ${name} can be played to its end on a phone`, play, PHONE);
}

browserTest("a step is ticked by a change made anywhere, survives a reload, and is reset", async ({ open }) => {
  const page = await open("#lesson.masters");
  await predict(page, 0);
  await present(page).getByRole("button", { name: "All eight Your guess" }).waitFor();
  await button(page, "Next step").click();
  await set(page, { setting: "yarn.scheduler.capacity.root.small.maximum-am-resource-percent", solution: "1" });
  await measured(page);
  assert.equal(await ticks(page), 1);

  await page.reload();
  await ticked(page, 1);
  await page.getByRole("tab", { name: "Work" }).click();
  await page.locator('.editors-pane [data-place="apps[0].am.memory_mb"] input').fill("1024");
  await ticked(page, 2);

  await button(page, "Reset").click();
  await ticked(page, 0);
  assert.ok(await page.locator(".results").isHidden());
  await eventually(async () => assert.deepEqual(await scenarioOf(page), readJson(`${FOLDER}/masters.json`)));
});

browserTest("a lesson has its own link, an embed view and a projector view", async ({ open, site }) => {
  const page = await open();
  await pick(page, "Lessons", "When vcores count");
  await pick(page, "Lesson options", "Copy a link");
  await notice(page, "Link to the lesson copied");
  assert.equal(await clipboard(page), `${site.url}#lesson.vcores`);

  const size = () => page.locator(".lesson-about").evaluate((about) => parseFloat(getComputedStyle(about).fontSize));
  const usual = await size();
  await pick(page, "Lesson options", "Projector view");
  await eventually(async () => assert.ok((await size()) > 1.25 * usual));
  await button(page, "Leave projector view").click();

  await pick(page, "Lesson options", "embed");
  await notice(page, "embed the lesson copied");
  const code = await clipboard(page);
  await page.route(`${site.url}course.html`, (route) => route.fulfill({ contentType: "text/html", body: `<link rel="icon" href="icon.svg">${code}` }));
  await page.goto(`${site.url}course.html`);
  const frame = page.frameLocator("iframe");
  await frame.getByRole("button", { name: "44" }).click();
  await frame.locator(".results[data-run=done]").waitFor();
  assert.ok(await frame.locator(".header").isHidden());
}, { serviceWorkers: "block" });

browserTest("a teacher adds a step with a check to a scenario, and a learner plays its link", async ({ open }) => {
  const factor = "yarn.scheduler.capacity.root.analytics.adhoc.user-limit-factor";
  const page = await open();
  await pick(page, "Lessons", "Write a lesson");
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Step's title").fill("Free the model");
  await dialog.getByLabel("Ask for a prediction").check();
  await dialog.getByLabel("Choices, one on each line").fill("Early, I think\nLate");
  await dialog.getByLabel("Right answer").selectOption("Late");
  await dialog.getByText("Checks that tick the step").click();
  await button(dialog, "Add check").click();
  await dialog.getByLabel("Measure").selectOption("Memory held");
  await dialog.getByLabel("Queue", { exact: true }).selectOption("root.analytics.adhoc");
  await dialog.getByLabel("At", { exact: true }).fill("400");
  await dialog.getByLabel("At least").fill("30720");
  await dialog.locator(".goal").getByText(/^Now \d+ GB/).waitFor();
  await dialog.getByText("Settings offered beside the step").click();
  await button(dialog, "Add setting").click();
  await dialog.getByRole("combobox", { name: "Setting" }).selectOption(factor);
  await button(dialog, "Copy link").click();
  await notice(page, "Link to the lesson copied");
  const shared = await clipboard(page);
  assert.equal(unlink(shared).progress, undefined);

  const learner = await open(shared);
  await predict(learner, 1);
  await measured(learner);
  assert.equal(await ticks(learner), 0);
  await set(learner, { setting: factor, solution: 5 });
  await ticked(learner, 1);
});
