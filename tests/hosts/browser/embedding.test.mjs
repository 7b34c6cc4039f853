/** The built `turnback/ui` in someone else's page: separate React roots, one store, and rude styles. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { serve } from "turnback/protocol";
import { installed } from "../../support/install.mjs";
import { createProject } from "../../support/review-project.mjs";
import { button, openPage, shown } from "./pages.mjs";

const HOST = `
import { StrictMode, version } from "react";
import { createRoot } from "react-dom/client";
import { connect } from "turnback/protocol";
import { CallDiff, ChangesPanel, CheckpointRow, createReviewStore, TurnCard } from "turnback/ui";

function slot(id, view) {
  const element = document.body.appendChild(Object.assign(document.createElement("section"), { id }));
  createRoot(element).render(<StrictMode>{view}</StrictMode>);
}
globalThis.asked = [];
globalThis.react = version;
const store = createReviewStore({
  service: connect(globalThis.carry),
  host: { openPanel: () => slot("panel", <ChangesPanel store={store} />), openFile: (...file) => asked.push(file) },
});
slot("idle", <TurnCard store={store} turn={{ turn: 1 }} />);
slot("checkpoint", <CheckpointRow store={store} turn={{ turn: 2 }} onFork={() => asked.push("fork")} />);
slot("call", <CallDiff store={store} session="s1" call="call-2" label="Bash" />);
slot("card", <TurnCard store={store} turn={{ turn: 2 }} />);
`;

const STYLES = `
* { color: rgb(255, 0, 255) !important; font-size: 40px !important; letter-spacing: 9px !important; }
body { --tb-added: rgb(1, 2, 3); }
#panel { width: 360px; height: 400px; }`;

/** The oldest that the package allows. */
const OLDEST = "18.2.0";

function oldestReact() {
  const names = ["react", "react-dom"];
  const modules = installed(`react-${OLDEST}`, ...names.map((name) => `${name}@${OLDEST}`));
  return Object.fromEntries(names.map((name) => [name, join(modules, name)]));
}

for (const [major, alias] of [
  ["18", oldestReact()],
  ["19", {}],
]) {
  test(`under React ${major}, views in separate roots act as one, and styles cross neither way`, async (t) => {
    const project = createProject(t, { "a.txt": "old\n" });
    await project.turn("Talk", {});
    await project.turn("Work", { "a.txt": "new\n" });
    const stdin = { contents: HOST, loader: "jsx", resolveDir: process.cwd() };
    const { outputFiles } = await build({
      stdin,
      bundle: true,
      write: false,
      jsx: "automatic",
      tsconfigRaw: {},
      alias,
    });

    const page = await openPage(t, "about:blank");
    await page.exposeFunction("carry", serve(project.workspace.review));
    await page.setContent(`<style>${STYLES}</style><p class="button card badge">host</p>`);
    await page.addScriptTag({ content: outputFiles[0].text });
    const style = (selector, name) =>
      page
        .locator(selector)
        .first()
        .evaluate((element, name) => getComputedStyle(element)[name], name);

    await shown(page.locator("#card"), "Edited 1 file");
    assert.equal(await page.evaluate(() => globalThis.react.split(".")[0]), major);
    assert.equal(await page.locator("#idle *").count(), 0);
    assert.equal(await style("#card strong", "fontSize"), "13px");
    assert.equal(await style("#card strong", "letterSpacing"), "normal");
    assert.equal(await style("#card .added", "color"), "rgb(1, 2, 3)");
    assert.equal(await style("body > p", "borderTopWidth"), "0px");

    const canHover = await page.evaluate(() => matchMedia("(hover: hover)").matches);
    assert.equal(await style(".checkpoint", "opacity"), canHover ? "0" : "1");
    await button(page, "Fork").click();
    assert.equal(await page.locator("#call ins").count(), 0);
    await button(page, "Bash a.txt").click();
    await shown(page.locator("#call ins"), "new");
    await page.getByTitle("Open in the changes panel").click();
    await button(page.locator("#panel"), "Open in editor").click();
    assert.deepEqual(await page.evaluate(() => globalThis.asked), ["fork", ["a.txt", 1]]);

    const panel = page.locator("#panel");
    await button(panel, "Side by side").click();
    await shown(panel.locator(".split ins"), "new");
    await button(panel, "Files").click();
    await panel.getByRole("treeitem", { name: "a.txt" }).click();
    await button(panel, "File history").click();
    await shown(page.getByRole("dialog").locator("del"), "old");
    await page.keyboard.press("Escape");

    await button(page.locator("#card"), "Undo Turn 2").click();
    await button(page.getByRole("dialog"), "Undo").click();
    await shown(page.locator("#panel"), /^Undone/);
    assert.equal(project.read("a.txt"), "old\n");
  });
}
