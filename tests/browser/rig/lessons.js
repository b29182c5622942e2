// What a learner does in a lesson.
import { assert, eventually } from "./index.js";
import { type } from "./keyboard.js";
import { button, settled } from "./page.js";

export const present = (page) => page.locator(".lesson [aria-current=step]");
export const ticks = (page) => page.locator(".lesson-steps > .done").count();
export const ticked = (page, count) => eventually(async () => assert.equal(await ticks(page), count));

export const atStep = (page, number) => page.locator(".lesson .eyebrow").getByText(`step ${number} of`).waitFor();

/** Goes from the first step to the one with this number, by guessing and by asking to be shown. */
export async function reach(page, number) {
  for (let step = 1; step < number; step++) {
    await present(page).locator(".choice").or(button(page, "Show me")).first().click();
    await button(page, "Next step").click();
    await atStep(page, step + 1);
  }
}

export async function predict(page, choice) {
  assert.ok(await page.locator(".results").isHidden(), "results show before the prediction");
  assert.equal(await present(page).locator(".field, .goal, .lesson-outcome .callout, canvas").count(), 0, "the fix shows before the prediction");
  await present(page).locator(".choice").nth(choice).click();
  await page.locator(".results").waitFor();
}

export async function set(page, { setting, solution }) {
  const control = present(page).locator(`[data-place="${setting}"]`).locator("input, select");
  const kind = await control.evaluate((element) => element.type);
  if (kind === "checkbox") await control.setChecked(String(solution) === "true");
  else if (kind === "text") await type(control, String(solution));
  else await control.selectOption(String(solution));
}

/** Waits until the step's checks have their figures, so that it would be ticked by now if it were going to be. */
export async function measured(page) {
  await settled(page);
  await eventually(async () => assert.equal(await present(page).getByText("Running…").count(), 0));
}
