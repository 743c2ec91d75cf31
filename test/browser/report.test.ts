// The report in real Chromium. CHROMIUM names its program.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { metacogJson } from "../support/cli.js";
import { jsonLines, scratch, write } from "../support/files.js";
import { csv, simulatedRows } from "../support/trials.js";

let browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
});
afterAll(() => browser?.close());

async function open(trials) {
  const out = scratch();
  await metacogJson(["analyze", trials, "--out", out, "--resamples", 200]);
  const page = await browser.newPage();
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => problems.push(message.text()));
  page.on("request", (request) => request.url().endsWith("report.html") || problems.push(request.url()));
  await page.goto(pathToFileURL(join(out, "report.html")).href);
  return { page, problems };
}

const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

test("with one model, the slider follows the keyboard and shows rates worked by hand", async () => {
  const rows = [
    [1, 0.9],
    [1, 0.7],
    [0, 0.7],
    [0, 0.1],
  ];
  const { page, problems } = await open(csv("correct,confidence", rows));
  await page.getByRole("slider").press("Home");
  expect(await page.locator("output").textContent()).toMatch(/0\.1 or more, it answers 100\.0%.*50\.0%.*costs 2\.5,/);
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Tab");
  await page.keyboard.type("9");
  expect(await page.locator("output").textContent()).toMatch(
    /0\.7 or more, it answers 75\.0%.*33\.3%.*costs 2\.5, against 4\.5/,
  );
  expect(await page.locator("#trials tbody tr").first().textContent()).toMatch(/wrong0\.700/);
  expect(await page.locator("main").textContent()).toContain("few-trials");
  expect(problems).toEqual([]);
});

describe("with twelve models, long and hostile names, and flagged cells", () => {
  const names = Array.from(
    { length: 12 },
    (_, index) =>
      `${index === 3 ? '"}</script><img src=x> ' : ""}${"Very-Long-Organisation_Name/".repeat(3)}model-${index}`,
  );
  let page;
  let problems;
  beforeAll(async () => {
    const models = names.map((name, index) => ({ name, accuracy: 0.5, dPrime: 0.2 + 0.15 * index, mRatio: 1 }));
    const rows = simulatedRows({
      models,
      datasets: [
        {
          name: "set",
          domains: [
            ["Big", 300],
            ["Medium", 200],
            ["Tiny", 30],
          ],
        },
      ],
    });
    ({ page, problems } = await open(
      write(
        "trials.jsonl",
        jsonLines(rows.map(([model, , , id, domain, correct, nlp]) => ({ model, id, domain, correct, nlp }))),
      ),
    ));
  });
  const tips = () =>
    page
      .locator("[data-mark]")
      .evaluateAll((marks) => marks.filter((mark) => mark.style.display !== "none").map((mark) => mark.textContent));

  test("filters narrow the tables and the charts, whose marks have tooltips", async () => {
    await page.locator('[data-filter="model"]').selectOption({ index: 4 });
    const chosen = await page.locator('[data-filter="model"]').inputValue();
    await page.locator('[data-filter="domain"]').selectOption("Big");
    expect(await page.locator("table").first().locator("tbody tr:visible").count()).toBe(1);
    expect((await tips()).every((tip) => tip.startsWith(chosen) && !tip.includes("Tiny"))).toBe(true);
    expect((await tips()).join()).toMatch(/Big, nlp: AUROC2 0\.\d+ \[/);
    for (const name of ["model", "domain"]) await page.locator(`[data-filter="${name}"]`).selectOption("");
    expect(await page.locator("table").first().locator("tbody tr:visible").count()).toBe(12);
    expect((await tips()).join()).toContain("</script><img src=x>");
  });

  test("the trials can be searched", async () => {
    await page.getByRole("searchbox").fill("tiny");
    const found = await page.locator("#trials tbody tr:visible").allTextContents();
    expect(found.length > 0 && found.every((row) => row.includes("Tiny"))).toBe(true);
  });

  test("it fits a phone and a printed page, and runs nothing but its own script", async () => {
    await page.setViewportSize({ width: 360, height: 700 });
    expect(await overflow(page)).toBe(0);
    await page.setViewportSize({ width: 720, height: 1000 });
    await page.emulateMedia({ media: "print" });
    await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
    expect(await overflow(page)).toBe(0);
    expect(await page.locator(".filters").isVisible()).toBe(false);
    expect(await page.locator("img").count()).toBe(0);
    expect(problems).toEqual([]);
  });
});
