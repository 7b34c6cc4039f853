import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { screenshot } from "../../../support/browser.mjs";

const PATIENCE_MS = 30_000;

/** Waits until `read` gives what is expected, and fails with the difference if it never does. */
export async function eventually(read, expected) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(50)) {
    try {
      const value = await read();
      return expected instanceof RegExp
        ? assert.match(String(value), expected)
        : assert.deepEqual(value, expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

const tidy = (text) => text.replace(/\s+/g, " ").trim();
const textsOf = async (locator) => (await locator.allTextContents()).map(tidy);

/** Lenses and rows are replaced a moment after the history changes, and a click then can fall between two. */
function stillness(locator) {
  const drawn = () => locator.evaluateAll((all) => all.map((it) => it.outerHTML).join());
  return eventually(async () => {
    const before = await drawn();
    await sleep(700);
    return before === (await drawn());
  }, true);
}

/** What a user sees and does in one editor window. */
export function windowOf(page) {
  page.setDefaultTimeout(PATIENCE_MS);
  const { keyboard } = page;
  const picks = page.locator(".quick-input-widget:visible .monaco-list-row");
  const rows = page.locator(".sidebar .monaco-list-row");
  const dialog = page.locator(".monaco-dialog-box");
  const lenses = page.locator(".editor-instance .codelens-decoration:visible");

  async function pick(text) {
    await picks.filter({ hasText: text }).first().click();
  }

  /** The palette lists the commands that apply as it opens, so it is opened again until this one does. */
  async function quickly(typed, text) {
    await eventually(async () => {
      await keyboard.press("F1");
      const input = page.locator(".quick-input-widget:visible input[type=text]");
      await input.fill(typed, { timeout: 5000 });
      await picks
        .filter({ hasText: text })
        .first()
        .waitFor({ timeout: 5000 })
        .catch(async (error) => {
          await input.press("Escape");
          throw error;
        });
    }, undefined);
    await pick(text);
  }

  /** The lines of the editor's right or only side that carry a decoration with this CSS. */
  const linesWith = (property, pattern) =>
    page.evaluate(
      ([property, source]) => {
        const editor = [...document.querySelectorAll(".editor-instance .monaco-editor[data-uri]")].findLast(
          (element) => element.offsetParent && !element.closest(".zone-widget"),
        );
        const own = (selector) =>
          [...editor.querySelectorAll(selector)].filter((it) => !it.closest(".zone-widget"));
        const tops = own(".view-overlays [class*=TextEditorDecorationType]")
          .filter((element) => new RegExp(source).test(getComputedStyle(element)[property]))
          .map((element) => element.parentElement.style.top);
        return own(".view-line")
          .filter((line) => tops.includes(line.style.top))
          .sort((one, other) => one.offsetTop - other.offsetTop)
          .map((line) => line.textContent.replaceAll("\u00a0", " "));
      },
      [property, pattern.source],
    );

  const view = {
    page,
    pick,
    picks: () => textsOf(picks.locator(".monaco-icon-label-container:visible")),
    command: (title) => quickly(`>${title}`, title),
    async open(path) {
      const name = path.split("/").at(-1);
      await quickly(path, name);
      await page.locator(`.editor-instance > .monaco-editor.focused[data-uri$="/${name}"]`).waitFor();
    },
    async goTo(line) {
      await quickly(`:${line}`, /Go to line|go to line/);
    },
    tab: async () =>
      (await textsOf(page.locator(".editor-group-container.active .tab.active .label-name")))[0],
    text: async () => (await textsOf(page.locator(".editor-instance .view-line"))).join("\n"),
    added: () => linesWith("backgroundColor", /^rgba\(155, 185, 85/),
    conflicts: () => linesWith("borderLeftWidth", /^3px/),
    /** The text that decorations add after lines. */
    struck: () =>
      page
        .locator(".editor-instance .view-line [class*=TextEditorDecorationType]:visible")
        .evaluateAll((all) => all.map((it) => getComputedStyle(it, "::after").content))
        .then((all) =>
          all
            .filter((text) => text !== "none")
            .map((text) => JSON.parse(text))
            .sort(),
        ),
    /** Each row of lenses, from the top down. */
    lenses: async () => {
      const placed = await lenses.evaluateAll((all) => all.map((it) => [it.offsetTop, it.textContent]));
      return placed.sort((one, other) => one[0] - other[0]).map(([, text]) => tidy(text));
    },
    async clickLens(row, title) {
      await eventually(async () => (await view.lenses())[row], new RegExp(title));
      await stillness(lenses);
      const tops = await lenses.evaluateAll((all) => all.map((it) => it.offsetTop));
      const index = tops.indexOf(tops.toSorted((one, other) => one - other)[row]);
      await lenses.nth(index).locator("a", { hasText: title }).first().click();
    },
    count: async () => (await textsOf(page.locator('[id="turnback.turnback.showChanges"]:visible'))).join(),
    statusItem: (name) => page.locator(`[id="turnback.turnback.${name}"]:visible`),
    rows: () => textsOf(rows.locator(".monaco-icon-label-container")),
    row: (text) => rows.filter({ hasText: text }).first(),
    async expand(text) {
      await stillness(rows);
      await view.row(text).locator(".monaco-tl-twistie").click();
    },
    async clickInRow(text, action) {
      await stillness(rows);
      await view.row(text).hover();
      await view.row(text).getByRole("button", { name: action, exact: true }).click();
    },
    /** Waits for a dialog that matches, and presses one of its buttons. */
    async answer(question, button) {
      await eventually(async () => tidy(await dialog.innerText()), question);
      await dialog.getByRole("button", { name: button, exact: true }).click();
    },
    notifications: async () => (await textsOf(page.locator(".notification-list-item-message"))).join("\n"),
    screenshot: (name) => screenshot(page, `vscode-${name}`),
  };
  return view;
}
