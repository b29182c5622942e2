// Takes the manual's pictures from the built site, by following the steps of the guides in docs/guides.
// Run `scripts/build && node tests/browser/pictures.js`. Name some of the walks below to take only their pictures.
import { join } from "node:path";

import { DIST, ROOT, launch, link } from "./rig/browser.js";
import { type } from "./rig/keyboard.js";
import { serve } from "./rig/server.js";

const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 120_000);
const VIEWPORT = { width: 1280, height: 800 };
/** A tall element is cut off here, which keeps its file small. */
const TALLEST_PX = 612;
/** Around an element that has no border of its own. */
const MARGIN_PX = 12;
const QUEUES = "yarn.scheduler.capacity.root.";
const SPARK_SUBMIT = "spark-submit --master yarn --deploy-mode cluster --num-executors 12 --executor-cores 4 --executor-memory 12g sessions.py";

const job = (name, team, queue, executors, minutes, schedule, depends_on = []) => ({
  name,
  user: team,
  team,
  queue,
  schedule,
  depends_on,
  spark: {
    properties: { "spark.executor.instances": `${executors}`, "spark.executor.memory": "7g" },
    stages: [{ count: executors * 2, duration_s: minutes * 30 }],
  },
});

/** Made-up jobs of three teams, few enough for a forecast to take seconds. */
const NIGHT = {
  version: 1,
  name: "The nightly jobs",
  duration_s: 86_400,
  calendar: { start: "2026-06-01" },
  properties: {
    [`${QUEUES}queues`]: "etl,reports",
    [`${QUEUES}etl.capacity`]: "70",
    [`${QUEUES}etl.user-limit-factor`]: "2",
    [`${QUEUES}reports.capacity`]: "30",
    [`${QUEUES}reports.user-limit-factor`]: "4",
  },
  node_groups: [{ name: "worker", count: 12, memory_mb: 32_768, vcores: 8, price_per_hour: 0.384 }],
  apps: [
    job("ingest", "data", "etl", 12, 40, "0 * * * *"),
    job("sessions", "data", "etl", 20, 150, "0 1 * * *"),
    job("ranking", "search", "etl", 10, 420, "0 0 * * *"),
    job("revenue", "finance", "reports", 16, 90, "0 2 * * *", ["sessions"]),
  ],
  plan: { goals: [{ app: "revenue", deadline: "06:00" }] },
};

const button = (within, name) => within.getByRole("button", { name, exact: true });
const field = (within, label) => within.getByLabel(label, { exact: true });
const region = (page, name) => page.getByRole("region", { name });
const settled = (page) => page.locator(".results[data-run=done]").waitFor({ state: "attached" });

async function fixesFound(page) {
  await page.getByRole("button", { name: /^Apply/ }).first().waitFor();
  await page.getByText("Trying changes").last().waitFor({ state: "detached" });
}

/** Saves the window, or the top of one element with a margin, as `name` under docs. */
async function save(page, name, element, marginPx = 0) {
  await page.locator(".notice").evaluateAll((notices) => notices.forEach((notice) => (notice.style.display = "none")));
  await page.mouse.move(0, 0);
  await element?.evaluate((element) => element.scrollIntoView({ block: element.offsetHeight > innerHeight / 2 ? "start" : "center" }));
  const box = await element?.boundingBox();
  const clip = box && { x: box.x - marginPx, y: box.y - marginPx, width: box.width + 2 * marginPx, height: Math.min(box.height, TALLEST_PX) + marginPx };
  await page.screenshot({ path: join(ROOT, "docs", name), clip });
  console.log(`docs/${name}`);
}

/** Fills in one of the planner's questions, and gives its answer. */
async function answer(page, question, values = {}) {
  await page.getByRole("tab", { name: "Questions" }).click();
  for (const [label, value] of Object.entries(values)) await type(field(region(page, question), label), value);
  await button(region(page, question), "Answer").click();
  await page.locator(".plan-report .headline").waitFor();
  return page.locator(".plan-report");
}

/** Each gets a function that opens an address in a fresh profile. */
const WALKS = {
  async readme(open) {
    const page = await open("", { width: 1440, height: 900 });
    await fixesFound(page);
    await save(page, "screenshot.png");
  },

  async operator(open) {
    const page = await open("");
    const [dialog, findings] = [page.getByRole("dialog"), region(page, "Findings")];
    await page.locator("#open-files").setInputFiles(["capacity-scheduler.xml", "morning.csv"].map((name) => join(ROOT, "tests/browser/files", name)));
    await field(dialog, "Nodes").selectOption("One pool of equal nodes");
    await type(field(dialog, "Memory"), "10 GB");
    await dialog.getByText("10 nodes with 100 GB").waitFor();
    await button(dialog, "Import").click();
    await findings.getByRole("button", { name: /^“month-end” waits/ }).click();
    await fixesFound(page);
    await save(page, "guides/operator-finding.png", findings);

    await findings.locator(".fix").filter({ hasText: "Permanent fix" }).getByRole("button", { name: /^Apply/ }).first().click();
    await button(page, "Export").click();
    await dialog.getByText("refreshQueues").first().waitFor();
    await save(page, "guides/operator-export.png", dialog);
  },

  async "platform-lead"(open) {
    const page = await open(link(NIGHT));
    await settled(page);
    await button(page, "Plan").click();
    await save(page, "guides/platform-lead-costs.png", await answer(page, "What does each team cost"), MARGIN_PX);
    const growth = { "Monthly growth": "4", Months: "12", "Lead time": "60" };
    await save(page, "guides/platform-lead-forecast.png", await answer(page, "How many nodes", growth), MARGIN_PX);
  },

  async "data-engineer"(open) {
    const page = await open("");
    const dialog = page.getByRole("dialog");
    await button(page, "Import").click();
    await dialog.getByLabel("Or paste").fill(SPARK_SUBMIT);
    await button(dialog, "Read the text").click();
    await type(dialog.getByLabel("take today?"), "40 min");
    await dialog.getByText("is fitted to 40 min").waitFor();
    await button(dialog, "Import").click();
    await page.locator(".notice").getByText("Imported").waitFor();
    await settled(page);
    await button(page, "Plan").click();
    await save(page, "guides/data-engineer-plans.png", await answer(page, "this one job", { "Done within": "30 min" }), MARGIN_PX);
  },

  async teacher(open) {
    const lesson = await open("#lesson.capacity-scheduler");
    await lesson.locator(".lesson .choice").first().click();
    await settled(lesson);
    await region(lesson, "Findings").waitFor();
    await lesson.getByText("Trying changes").last().waitFor({ state: "hidden" });
    await save(lesson, "guides/teacher-lesson.png");

    const page = await open("#example.preemption");
    const round = region(page, "Preemption at the cursor");
    await button(page, "Step through the preemption").click();
    await button(round, "Countdown").click();
    await round.getByRole("status").filter({ hasText: "until the kill" }).waitFor();
    await round.getByRole("img", { name: /: [1-9]\d* marked/ }).waitFor();
    await save(page, "guides/teacher-preemption.png", round, MARGIN_PX);
  },
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WALKS);
const unknown = names.find((name) => !Object.hasOwn(WALKS, name));
if (unknown) throw new Error(`There is no walk named ${unknown}. Choose from: ${Object.keys(WALKS).join(", ")}.`);

const [site, browser] = [await serve(DIST), await launch()];
async function open(address, viewport = VIEWPORT) {
  const page = await browser.newPage({ viewport, colorScheme: "light", reducedMotion: "reduce", serviceWorkers: "block" });
  page.setDefaultTimeout(PATIENCE_MS);
  await page.goto(site.url + address);
  await page.locator(".app").waitFor();
  return page;
}

for (const name of names) {
  try {
    await WALKS[name](open);
  } catch (error) {
    console.error(`${name}: ${error.message}`);
    process.exitCode = 1;
  }
  await Promise.all(browser.contexts().map((context) => context.close()));
}
await browser.close();
site.close();
