import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { recordHostileNames, workshop } from "./helpers.js";
import { recordStory } from "./story.js";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)))
  .find(existsSync);

async function writePage(shop) {
  const file = join(shop.store, "health.html");
  expect((await shop.run("health", "--html", file)).code).toBe(0);
  return file;
}

describe("toolcoach health --html", () => {
  it("writes a page for an empty store too", async () => {
    expect(readFileSync(await writePage(workshop()), "utf8")).toContain("No calls have been recorded yet.");
  });

  it("names a file that it cannot write", async () => {
    const shop = workshop();
    const { code, stderr } = await shop.run("health", "--html", join(shop.store, "absent", "health.html"));
    expect(code).toBe(1);
    expect(stderr).toMatch(/Cannot write the page: .*health\.html/);
  });
});

describe.skipIf(!executablePath && process.env.TOOLCOACH_TEST_CHROMIUM !== "1")("the page in Chromium", () => {
  let browser = null;
  beforeAll(async () => {
    if (!executablePath) throw new Error("TOOLCOACH_TEST_CHROMIUM is set, but there is no chromium on PATH.");
    browser = await (await import("playwright-core")).chromium.launch({ executablePath });
  });
  afterAll(() => browser?.close());

  async function visit(shop, width = 1200) {
    const page = await browser.newPage({ viewport: { width, height: 800 } });
    const [requests, complaints] = [[], []];
    page.on("request", (request) => requests.push(request.url()));
    page.on("console", (message) => complaints.push(message.text()));
    const url = pathToFileURL(await writePage(shop)).href;
    await page.goto(url);
    expect({ requests, complaints }).toEqual({ requests: [url], complaints: [] });
    return page;
  }

  it("draws trends and each rule's life, and fetches nothing", async () => {
    const shop = workshop();
    await recordStory(shop.store);
    const page = await visit(shop);
    const sectionOf = (model) => page.locator(".model", { has: page.locator("summary", { hasText: model }) });
    const heights = await sectionOf("drifter")
      .locator(".chart")
      .first()
      .locator("rect.bounced")
      .evaluateAll((bars) => bars.map((bar) => bar.getBoundingClientRect().height));
    expect(heights.at(-1) / heights[0]).toBeCloseTo(12, 0);
    const rule = sectionOf("learner").locator(".rule");
    expect(await rule.locator(".life").innerText()).toMatch(/graduated.*judged: helps/s);
    expect(await rule.locator(".interval").isVisible()).toBe(true);
    expect(await page.locator(".findings").innerText()).toContain("faults on search jumped");
  });

  it("keeps names as text, within a phone's width", async () => {
    const shop = workshop();
    await recordHostileNames(shop);
    const page = await visit(shop, 380);
    const text = await page.locator("body").innerText();
    expect(text).toContain('<img src=x onerror="document.title=1">');
    expect(text).toContain("</svg><script>document.title=2</script>");
    expect(await page.locator("img, script").count()).toBe(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(380);
  });

  it("opens a folded model from its link", async () => {
    const shop = workshop();
    await shop.seed(Object.fromEntries(["a", "b", "c", "d"].map((model) => [model, { clean: 5 }])));
    const page = await visit(shop);
    const chart = page.locator(".model").last().locator(".chart");
    expect(await chart.isVisible()).toBe(false);
    await page.getByRole("link", { name: "d", exact: true }).click();
    await chart.waitFor({ state: "visible" });
  });
});
