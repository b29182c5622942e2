// axe-core on every view, light and dark.
import { PHONE, assert, assertAccessible, browserTest, tall } from "./rig/index.js";
import { button, pick, settled } from "./rig/page.js";

/** Opens every folded section within `selector`, and those that they hold. */
async function unfold(page, selector) {
  const folded = page.locator(`${selector} details:not([open]) > summary:visible`);
  while ((await folded.count()) > 0) await folded.first().dispatchEvent("click");
}

browserTest("each tab of the editors and all the results are accessible", async ({ open }) => {
  const page = await open();
  await settled(page);
  await unfold(page, ".results-pane");
  for (const tab of await page.locator(".editors-pane").getByRole("tab").all()) {
    await tab.click();
    await unfold(page, ".editors-pane");
    await assertAccessible(page, await tab.textContent());
  }
});

browserTest("each menu and dialog is accessible", async ({ open }) => {
  const page = await open("#example.preemption");
  await settled(page);
  const opening = (name) => [name, () => button(page, name).click()];
  const views = [
    ...["File", "Examples", "Lessons", "More", "Import", "Export", "Plan", "Share"].map(opening),
    ["About", () => pick(page, "More", "About")],
    ["Write a lesson", () => pick(page, "Lessons", "Write a lesson")],
  ];
  for (const [name, show] of views) {
    await show();
    await page.locator("dialog[open], .menu-list:popover-open").waitFor();
    await unfold(page, "dialog[open]");
    await assertAccessible(page, name);
    await page.keyboard.press("Escape");
  }
}, tall(1440));

browserTest("a lesson is accessible before and after a prediction, in each of its views", async ({ open }) => {
  const page = await open("#lesson.masters");
  await assertAccessible(page, "a question");
  await button(page, "Five").click();
  await settled(page);
  await assertAccessible(page, "an answer");
  await button(page, "Next step").click();
  await pick(page, "Lesson options", "Projector view");
  await assertAccessible(page, "a task, on a projector");
  await assertAccessible(await open("?embed#lesson.masters"), "the embed view");
});

const onAPhone = async ({ open }) => {
  const page = await open();
  await settled(page);
  const check = async (what) => {
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 375), `${what} scrolls sideways`);
    await assertAccessible(page, what);
  };
  await check("results");
  await button(page, "Edit scenario").click();
  for (const tab of await page.locator(".editors-pane").getByRole("tab").all()) {
    await tab.click();
    await check(await tab.textContent());
  }
};
browserTest("the page is accessible on a phone, and fits its width", onAPhone, { ...PHONE, ...tall(375) });
