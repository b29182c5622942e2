// A small cluster for the editors' tests, and ways to look at what an edit did.
import assert from "node:assert/strict";

import { downloaded, eventually, scenarioOf } from "./index.js";

export const PREFIX = "yarn.scheduler.capacity.";

/** An app that would fill any cluster with tasks of 1 GB that never end. */
export function greedy(name, queue) {
  const stages = [{ count: 1000, memory_mb: 1024, duration_s: 9999 }];
  return { name, user: "ann", queue, am: { memory_mb: 1024 }, stages };
}

/** 100 GB, of which `a` has half and `b` and `c` under `p` share the rest. One user fills `a`. */
export function cluster(properties = {}) {
  const queues = {
    "root.queues": "a,p",
    "root.a.capacity": "50",
    "root.p.capacity": "50",
    "root.p.queues": "b,c",
    "root.p.b.capacity": "60",
    "root.p.c.capacity": "40",
    ...properties,
  };
  return {
    version: 1,
    duration_s: 60,
    properties: Object.fromEntries(Object.entries(queues).map(([key, value]) => [PREFIX + key, value])),
    node_groups: [{ name: "worker", count: 10, memory_mb: 10240, vcores: 8 }],
    apps: [greedy("first", "a")],
  };
}

/** Waits until `pick` of the page's scenario is `expected`. */
export function expectScenario(page, pick, expected) {
  return eventually(async () => assert.deepEqual(pick(await scenarioOf(page)), expected));
}

/** Waits until the scheduler's properties have these values; `undefined` is not set. */
export function expectProperties(page, expected) {
  const pick = ({ properties }) => Object.fromEntries(Object.keys(expected).map((key) => [key, properties[PREFIX + key]]));
  return expectScenario(page, pick, expected);
}

/** Waits until the run on show has allocated so many containers. */
export function expectContainers(page, count) {
  return eventually(async () => {
    await page.locator(".results[data-run=done]").waitFor();
    const log = await downloaded(page, () => page.getByRole("button", { name: "Decision log" }).click());
    assert.equal(log.text.split(",allocated,").length - 1, count);
  });
}

/** The control with exactly this label, among the editors or in a part of them. */
export function field(scope, label) {
  return (scope.mainFrame ? scope.locator(".editors") : scope).getByLabel(label, { exact: true });
}

export function cell(page, path) {
  return page.locator(`.queue[data-path="${path}"]`);
}

export function openTab(page, name) {
  return page.locator(".editors").getByRole("tab", { name }).click();
}

export function unfold(page, title) {
  return page.locator(".editors summary", { hasText: title }).first().click();
}

/** Waits until `locator` has the focus. */
export function expectFocus(locator) {
  return eventually(async () => assert.ok(await locator.evaluate((element) => element === document.activeElement)));
}
