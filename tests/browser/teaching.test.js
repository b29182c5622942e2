// A teacher writes a lesson, sets homework and marks it.
import { assert, assertAccessible, browserTest, downloaded, eventually, readJson, scenarioOf, unlink } from "./rig/index.js";
import { type } from "./rig/keyboard.js";
import { atStep, measured, predict, present, reach, set, ticked, ticks } from "./rig/lessons.js";
import { assertFits, button, clipboard, notice, pick, recentWork, screenshot } from "./rig/page.js";

const LESSON = readJson("src/ui/lessons/user-limit.json");
const CLUSTER = { ...LESSON, lesson: undefined };
const FACTOR = "yarn.scheduler.capacity.root.Q4.Q41.user-limit-factor";
const NARROW = { viewport: { width: 320, height: 700 } };

async function copied(page, scope, name, what) {
  await button(scope, name).click();
  await notice(page, `${what} copied`);
  const link = await clipboard(page);
  await page.locator(".notice").waitFor({ state: "detached" });
  return link;
}

async function setNodes(page, count) {
  await page.getByRole("tab", { name: "Nodes" }).click();
  await type(page.locator('.editors-pane [data-place="node_groups[0].count"] input'), count);
}

browserTest("a teacher writes a step, tries it, changes the cluster, and shares the lesson as it begins", async ({ open }) => {
  const page = await open(CLUSTER);
  await pick(page, "Lessons", "Write a lesson");
  const dialog = page.getByRole("dialog");
  await type(dialog.getByLabel("Step title"), "Free the job");
  await dialog.getByText("Checks that complete the step").click();
  await button(dialog, "Add check").click();
  await dialog.getByLabel("Measure").selectOption("Memory allocated");
  await dialog.getByLabel("Queue", { exact: true }).selectOption("root.Q4.Q41");
  await dialog.getByText("students pass without changing anything").waitFor();
  await type(dialog.getByLabel("At least"), "30 GB");
  await dialog.getByText("11 GB, not met").waitFor();
  await dialog.getByText("Settings for students to change").click();
  await button(dialog, "Add setting").click();
  await type(dialog.getByLabel("Or type its key"), FACTOR.replace("factor", "facter"));
  await dialog.getByText(`Did you mean ${FACTOR}?`).waitFor();
  assert.ok(await button(dialog, "Try it").isDisabled());
  await type(dialog.getByLabel("Or type its key"), FACTOR);
  await type(dialog.getByLabel("Solution"), "5");
  await dialog.getByText("50 GB, met").waitFor();
  await assertAccessible(page, "the lesson editor");
  await screenshot(page, "teacher-1-editor");

  await button(dialog, "Try it").click();
  await measured(page);
  assert.equal(await ticks(page), 0);
  await set(page, { setting: FACTOR, solution: 5 });
  await ticked(page, 1);
  await screenshot(page, "teacher-2-trying");
  const saved = JSON.parse((await downloaded(page, () => pick(page, "File", "Save as a file"))).text);
  assert.deepEqual([saved.properties[FACTOR], saved.lesson.steps[0].title], [undefined, "Free the job"]);

  await setNodes(page, 11);
  await button(page, "Back to editing").click();
  await button(dialog, "Add them to the lesson").click();
  await page.keyboard.press("Escape");
  await eventually(async () => assert.equal((await scenarioOf(page)).node_groups[0].count, 11));
  await setNodes(page, 12);
  await eventually(async () => assert.equal((await scenarioOf(page)).node_groups[0].count, 12));
  await page.reload();
  await screenshot(page, "teacher-3-editing");
  const link = await copied(page, page, "Copy link", "Link to the lesson");
  const { scenario, progress } = unlink(link);
  assert.deepEqual([scenario.node_groups[0].count, scenario.properties[FACTOR], progress], [12, undefined, undefined]);

  const student = await open(link);
  await button(student, "Show me").click();
  await ticked(student, 1);
});

browserTest("the editor keeps the right answer, adds blank steps, and leaves nothing behind", async ({ open }) => {
  const page = await open(CLUSTER);
  const dialog = page.getByRole("dialog");
  await pick(page, "Lessons", "Write a lesson");
  await button(dialog, "Close").click();
  await page.locator(".lesson").waitFor({ state: "detached" });
  assert.ok(await button(page, "Undo").isDisabled());
  assert.deepEqual(await recentWork(page), []);

  await pick(page, "Lessons", "Write a lesson");
  await type(dialog.getByLabel("Step title"), "Guess");
  await dialog.getByLabel("Ask for a prediction").check();
  const choices = dialog.getByLabel("Choices, one on each line");
  await type(choices, "2\n5");
  await dialog.getByLabel("Right answer").selectOption({ label: "2" });
  await choices.press("Control+Home");
  await choices.pressSequentially("20\n");
  await button(dialog, "Add step").click();
  const steps = [{ title: "Guess", predict: { choices: ["20", "2", "5"], answer: 1 } }, { title: "" }];
  await eventually(async () => assert.deepEqual((await scenarioOf(page)).lesson.steps, steps));
  await button(dialog, "Move step 2 up").click();
  await eventually(async () => assert.deepEqual((await scenarioOf(page)).lesson.steps, steps.toReversed()));
  await page.keyboard.press("Enter");
  await eventually(async () => assert.deepEqual((await scenarioOf(page)).lesson.steps, steps));

  const student = await open("#lesson.user-limit");
  await reach(student, 2);
  await pick(student, "Lesson options", "Edit the lesson");
  await student.getByRole("dialog").waitFor();
  await student.keyboard.press("Escape");
  await atStep(student, 2);
});

/** Takes the homework with this prediction, unless it has been made, and this factor, and gives the link to hand in. */
async function handIn(page, name, choice, factor) {
  if (choice !== undefined) await predict(page, choice);
  assert.equal(await page.getByText("Right answer").count(), 0);
  await button(page, "Next step").click();
  await set(page, { setting: FACTOR, solution: factor });
  await present(page).locator("input").press("Enter");
  await present(page).getByText(factor < 4 ? "Now 20 GB" : /^Met/).waitFor();
  await assertFits(page);
  await screenshot(page, `homework-2-task-${name}`);
  await button(page, factor < 4 ? "Skip this step" : "Finish").click();
  await page.getByRole("list", { name: "Your answers" }).getByText(factor < 4 ? "Not done" : "Done", { exact: true }).waitFor();
  await type(page.getByLabel("Your name"), name);
  await eventually(async () => assert.equal(unlink(await page.getByLabel("Link to hand in", { exact: true }).inputValue()).progress.student, name));
  await assertAccessible(page, "the last page of homework");
  await assertFits(page);
  await screenshot(page, `homework-3-hand-in-${name}`);
  return page.getByLabel("Link to hand in", { exact: true }).inputValue();
}

browserTest("homework hides fixes, refuses other changes, and is marked from the links that are handed in", async ({ open, stranger }) => {
  const teacher = await open({ ...LESSON, lesson: { steps: [0, 2].map((index) => ({ ...LESSON.lesson.steps[index], setup: {} })) } });
  await pick(teacher, "Lessons", "Write a lesson");
  const dialog = teacher.getByRole("dialog");
  await dialog.getByRole("switch", { name: "Homework" }).check();
  await dialog.getByLabel("Maximum capacities").check();
  await screenshot(teacher, "homework-1-rules");
  const link = await copied(teacher, dialog, "Copy the students' link", "Link for students");
  assert.doesNotMatch(JSON.stringify(unlink(link)), /"(solution|answer|explanation)"/);
  await teacher.keyboard.press("Escape");

  const ann = await stranger(link);
  await predict(ann, 0);
  await button(ann, "Next step").click();
  await measured(ann);
  for (const name of [/^Apply/, "Show me", "Plan"]) assert.equal(await ann.getByRole("button", { name, exact: true }).count(), 0, name);
  await setNodes(ann, 40);
  await ann.getByText("This step does not let you change").waitFor();
  await button(ann, "Reset").click();
  await present(ann).getByText("Your answer").waitFor();
  const links = [await handIn(ann, "Ann", undefined, 4), await handIn(await stranger(link, NARROW), "Bo", 1, 2)];

  await button(teacher, "Mark homework").click();
  await dialog.getByLabel("Links handed in").fill([...links, links[0].slice(0, 300)].join("\n"));
  await dialog.getByText("Marked 2 of 3 links").waitFor();
  const rows = await dialog.locator("tbody tr").allInnerTexts();
  assert.match(rows[0], /Ann\s+2 of 2\s+Right[^]+Done/);
  assert.match(rows[1], /Bo\s+0 of 2\s+Wrong[^]+Not done[^]+The run gives 20 GB/);
  assert.match(rows[2], /cut off/);
  await assertAccessible(teacher, "the table of marks");
  await screenshot(teacher, "homework-4-marks");
  const { text } = await downloaded(teacher, () => button(dialog, "Save as CSV").click());
  assert.match(text.split("\n")[1], /^Ann,2,2,Right,/);
  await teacher.setViewportSize(NARROW.viewport);
  await assertFits(teacher);
  await screenshot(teacher, "homework-5-marks-narrow");
});

browserTest("a task that a skipped one makes free is not ticked, and Undo keeps a prediction", async ({ open }) => {
  const { lesson, ...cluster } = readJson("src/ui/lessons/capacity-scheduler.json");
  const page = await open({ ...cluster, lesson: { steps: lesson.steps.slice(1, 4), homework: { is_student_copy: true } } });
  await button(page, "Skip this step").click();
  await atStep(page, 2);
  await predict(page, 2);
  await button(page, "Undo").click();
  await button(page, "Skip this step").click();
  await present(page).getByText("Your answer").waitFor();
  await button(page, "Next step").click();
  await present(page).getByText("it earns no point").waitFor();
  await button(page, "Skip this step").click();
  await page.getByRole("list", { name: "Your answers" }).getByText("Not counted").waitFor();
});
