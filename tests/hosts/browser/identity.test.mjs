/** Keys and buttons act on what the user sees, however the list has changed meanwhile. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { createProject, numbered } from "../../support/review-project.mjs";
import { button, chromiumOnly, fileIn, openPage, shown } from "./pages.mjs";

const LONG = numbered(100);
const edited = (...lines) => lines.reduce((text, n) => text.replace(`line ${n}\n`, `edited ${n}\n`), LONG);
const dialog = (page) => page.getByRole("dialog");
const selected = (page, name) => page.getByRole("treeitem", { name, selected: true }).waitFor();
const gone = (page, path) => page.getByRole("treeitem", { name: path }).waitFor({ state: "detached" });

async function pendingPage(t, files, change) {
  const project = createProject(t, files);
  await project.turn("Work", change);
  const page = await openPage(t, (await project.review()).url);
  await page.locator(".panel .line").first().waitFor();
  const pending = async () =>
    (await project.workspace.review.changes({ scope: { kind: "pending" } })).changes.map(({ path }) => path);
  return { project, page, pending };
}

async function assertInSight(locator) {
  const { y } = await locator.boundingBox();
  assert.ok(y > 100 && y < 850, `it is at ${y}`);
}

test("keys stay on their file as others come and go above it", async (t) => {
  const made = Object.fromEntries(["m", "n", "o", "p"].map((name) => [`${name}.txt`, `${name}\n${LONG}`]));
  const { project, page, pending } = await pendingPage(t, {}, made);
  await page.keyboard.press("n");
  await selected(page, "n.txt");
  await project.turn("More", { "a.txt": LONG });
  await shown(page, "3 of 5");
  await assertInSight(button(page, "Keep n.txt").last());
  await page.keyboard.press("a");
  await gone(page, "n.txt");
  assert.deepEqual(await pending(), ["a.txt", "m.txt", "o.txt", "p.txt"]);

  await selected(page, "o.txt");
  await project.workspace.review.undo({ scope: { kind: "turn", turn: 2 } });
  await gone(page, "a.txt");
  await assertInSight(button(page, "Keep o.txt").last());
  await page.keyboard.press("a");
  await gone(page, "o.txt");
  assert.deepEqual(await pending(), ["m.txt", "p.txt"]);
});

test("the first file stays in sight, and under the keys, when another is put before it", async (t) => {
  const { project, page, pending } = await pendingPage(t, {}, { "m.txt": "m\n", "z.txt": "z\n" });
  await project.turn("More", { "a.txt": LONG });
  await shown(page, "2 of 3");
  await assertInSight(fileIn(page, "m.txt"));
  await page.keyboard.press("a");
  await gone(page, "m.txt");
  assert.deepEqual(await pending(), ["a.txt", "z.txt"]);
});

test("keys decide one hunk and move on, into the next file too, and take a decision back", async (t) => {
  const files = { "a.txt": LONG, "b.txt": LONG, "c.txt": LONG };
  const change = { "a.txt": edited(5, 50), "b.txt": edited(5, 50, 90), "c.txt": edited(5) };
  const { project, page, pending } = await pendingPage(t, files, change);
  await page.keyboard.press("y");
  await shown(page, "2 of 6");
  await page.keyboard.press("x");
  await gone(page, "a.txt");
  assert.equal(project.read("a.txt"), edited(5));
  await shown(page, "1 of 4");
  await page.keyboard.press("a");
  await gone(page, "b.txt");
  assert.deepEqual(await pending(), ["c.txt"]);
  await page.keyboard.press("z");
  await shown(page, "Marked as pending.");
  assert.deepEqual(await pending(), ["b.txt", "c.txt"]);
});

test("a Keep is taken back from its notice, or later from its hunk", async (t) => {
  const { project, page, pending } = await pendingPage(t, { "a.txt": LONG }, { "a.txt": edited(5, 50) });
  await button(page, "Keep all").click();
  await shown(page, "Nothing is waiting for review");
  await project.turn("More", { "b.txt": "b\n" });
  await project.workspace.review.keep({ scope: { kind: "turn", turn: 2 } });
  await button(page.getByRole("status"), "Mark as pending").click();
  await button(page, "Keep hunk 2, a.txt").click();
  assert.deepEqual(await pending(), ["a.txt"]);
  await button(page, "Mark as pending hunk 2, a.txt").click();
  await button(page, "Keep hunk 2, a.txt").waitFor();
});

test("taking back a file's Keep leaves kept the hunk that was kept before it", async (t) => {
  const { page } = await pendingPage(t, { "a.txt": LONG }, { "a.txt": edited(5, 50) });
  await button(page, "Keep hunk 1, a.txt").click();
  await button(page, "Mark as pending hunk 1, a.txt").waitFor();
  await button(page, "Keep all").click();
  await shown(page, "Nothing is waiting for review");
  await button(page.getByRole("status"), "Mark as pending").click();
  await button(page, "Keep hunk 2, a.txt").waitFor();
  assert.equal(await button(page, "Mark as pending hunk 1, a.txt").count(), 1);
});

test(
  "the second click of a double click does not reach the file that slides under it",
  chromiumOnly("set a click's count"),
  async (t) => {
    const made = { "a.txt": "a\n", "b.txt": "b\n", "c.txt": "c\n" };
    const { page, pending } = await pendingPage(t, {}, made);
    await button(fileIn(page, "a.txt"), "Keep a.txt").click();
    await gone(page, "a.txt");
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await button(page, "Keep c.txt").click();
    await fileIn(page, "c.txt").waitFor({ state: "detached" });
    assert.deepEqual(await pending(), ["b.txt"]);
  },
);

test(
  "a double click on the Undo of a file's last hunk undoes that hunk alone",
  chromiumOnly("set a click's count"),
  async (t) => {
    const change = { "a.txt": edited(5, 50), "b.txt": edited(5, 50) };
    const { project, page } = await pendingPage(t, { "a.txt": LONG, "b.txt": LONG }, change);
    await button(page, "Keep hunk 1, a.txt").click();
    await shown(fileIn(page, "a.txt"), "Kept");
    await button(page, "Undo hunk 2, a.txt").click();
    await fileIn(page, "a.txt").waitFor({ state: "detached" });
    await button(page, "Undo hunk 2, b.txt").hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await button(page, "Keep hunk 1, b.txt").click();
    await shown(fileIn(page, "b.txt"), "Kept");
    assert.deepEqual([project.read("a.txt"), project.read("b.txt")], [edited(5), edited(5, 50)]);
  },
);

test("a notice's Redo takes back the undo that it announced", async (t) => {
  const { project, page } = await pendingPage(
    t,
    { "a.txt": LONG },
    { "a.txt": edited(5, 50), "b.txt": "b\n" },
  );
  await button(page, "Undo hunk 1, a.txt").click();
  await page.getByRole("status").getByRole("button", { name: "Redo" }).hover();
  await project.workspace.review.undo({ scope: { kind: "turn", turn: 1 }, path: "b.txt" });
  await button(page.getByRole("status"), "Redo").click();
  await button(dialog(page), "Redo").click();
  await shown(page, "Redid changes to 1 file.");
  assert.deepEqual([project.read("a.txt"), project.read("b.txt")], [edited(5, 50), undefined]);
});

test("a new turn on the file being read leaves its folds open and its lines in place", async (t) => {
  const { project, page } = await pendingPage(t, { "a.txt": LONG }, { "a.txt": edited(5, 95) });
  await button(page, "83 unchanged lines").click();
  await shown(page, "line 30");
  await page.locator(".panel .scroller").evaluate((element) => element.scrollTo(0, 800));
  const line = page.getByText("line 60", { exact: true });
  const before = (await line.boundingBox()).y;
  await project.turn("More", { "a.txt": (text) => "new\n".repeat(70) + text });
  await shown(page.locator(".panel-head"), "+72");
  await page.waitForFunction((y) => {
    const root = document.querySelector("turnback-view").shadowRoot;
    const row = root.querySelector('.number + [data-number="130"]')?.parentElement;
    return row?.textContent === "line 60" && Math.abs(row.getBoundingClientRect().y - y) < 4;
  }, before);
  await shown(page, "line 80");
});
