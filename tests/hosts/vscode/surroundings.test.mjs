import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { scratch } from "../../support/scratch.mjs";
import { sdkHost } from "../../support/sdk-host.mjs";
import { eventually, setUpEditor, story } from "./driver/index.mjs";

const { keybindings } = JSON.parse(
  readFileSync(new URL("../../../plugin-vscode/package.json", import.meta.url)),
).contributes;

/** The workbench takes its keymap from the browser's system. */
const SYSTEMS = {
  Linux: "X11; Linux x86_64",
  Windows: "Windows NT 10.0; Win64; x64",
  macOS: "Macintosh; Intel Mac OS X 10_15_7",
};

async function projectWithTurn(t, editor) {
  const project = scratch(t, { "a.txt": "one\n" });
  const host = sdkHost(project.root, editor.store);
  await host.shellTurn(() => project.write({ "a.txt": "two\n" }));
  await host.close();
  return project;
}

async function packageExtension(folder, name, manifest, files) {
  const cwd = join(folder, name);
  const basics = { name, publisher: "test", version: "1.0.0", engines: { vscode: "^1.104.0" } };
  mkdirSync(cwd);
  const all = { ...files, "package.json": JSON.stringify({ ...basics, ...manifest }), ".vscodeignore": "" };
  for (const [path, content] of Object.entries(all)) writeFileSync(join(cwd, path), content);
  await createVSIX({
    cwd,
    packagePath: `${cwd}.vsix`,
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  });
  return `${cwd}.vsix`;
}

story("the keys are free on every system", async (t, step) => {
  const editor = await setUpEditor(t);
  const project = scratch(t);
  // It saves the editor's list of default keys, which only an extension can read whole.
  const reader = `const vscode = require("vscode");
    exports.activate = () => vscode.commands.registerCommand("save", async () => {
      await vscode.commands.executeCommand("workbench.action.openDefaultKeybindingsFile");
      const list = vscode.workspace.textDocuments.find(({ uri }) => uri.path.endsWith("keybindings.json"));
      require("fs").writeFileSync(${JSON.stringify(project.at("keys"))}, list.getText());
    });`;
  const manifest = {
    main: "main.js",
    activationEvents: [],
    contributes: { commands: [{ command: "save", title: "Save the keys" }] },
  };
  editor.server.install(await packageExtension(editor.folder, "keys", manifest, { "main.js": reader }));

  for (const [system, platform] of Object.entries(SYSTEMS)) {
    const userAgent = `Mozilla/5.0 (${platform}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36`;
    const view = await editor.openWindow(project.root, { userAgent });
    await step(system, view, async () => {
      project.write({ keys: "" });
      await view.command("Save the keys");
      await eventually(() => project.read("keys"), /turnback\.keepHunk/);
      const bound = [...project.read("keys").matchAll(/"key": "([^" ]+)[^"]*",\s+"command": "([^"]+)"/g)];
      assert.equal(
        bound.some(([, key]) => key === "cmd+s"),
        system === "macOS",
      );
      for (const binding of keybindings) {
        const own = system === "macOS" ? binding.mac : binding.key;
        assert.deepEqual(
          bound.filter(([, key]) => key === own).map(([, , command]) => command),
          [binding.command],
        );
      }
      await view.page.close();
    });
  }
});

story("Workspace Trust", async (t, step) => {
  const editor = await setUpEditor(t, {
    trust: true,
    settings: { "security.workspace.trust.startupPrompt": "always" },
  });
  const view = await editor.openWindow((await projectWithTurn(t, editor)).root);

  await step("nothing runs in Restricted Mode, and all does once the folder is trusted", view, async () => {
    await view.page.getByRole("button", { name: /^No, I don't trust/ }).click();
    await view.command("Developer: Show Running Extensions");
    await eventually(
      () => view.page.locator(".runtime-extensions-editor").innerText(),
      /Emmet|Merge Conflict/,
    );
    assert.doesNotMatch(await view.page.locator(".runtime-extensions-editor").innerText(), /Turnback/);
    assert.equal(await view.count(), "");
    await view.command("Workspaces: Manage Workspace Trust");
    await view.page
      .getByRole("button", { name: /^Trust/ })
      .first()
      .click();
    await eventually(view.count, "1 file to review +1 −1");
  });

  await step("connecting Codex names the step that is left", view, async () => {
    await view.command("Turnback: Connect Codex");
    await eventually(view.notifications, /One step is left/);
    assert.ok(
      readFileSync(join(editor.home, ".codex/hooks.json"), "utf8").includes(
        join(editor.store, "cli/turnback"),
      ),
    );
  });
});

story("Chinese", async (t, step) => {
  const editor = await setUpEditor(t);
  const view = await editor.openWindow((await projectWithTurn(t, editor)).root, { language: "zh-cn" });

  await step("commands, lenses and counts are translated", view, async () => {
    await eventually(view.count, "1 个文件待审阅 +1 −1");
    await view.command("Turnback: 下一处改动");
    await eventually(view.lenses, ["保留 | 撤销 | 删除了 1 行 | 第 1 轮"]);
    await view.screenshot("chinese");
  });
});
