import { Argument, type Command } from "commander";
import { DEFAULT_SETTINGS, readSettings, writeSettings } from "../../settings.js";
import { defaultHome } from "../../store/location.js";
import { print } from "../terminal.js";

const SWITCHES: Record<string, boolean> = { true: true, on: true, false: false, off: false };

function config(name: string | undefined, value: string | undefined): void {
  if (name && value !== undefined) writeSettings(defaultHome(), { [name]: SWITCHES[value] ?? Number(value) });
  const shown = Object.entries(readSettings(defaultHome())).filter(([own]) => !name || own === name);
  print(...shown.map((setting) => setting.join(" ")));
}

export function addConfig(program: Command): void {
  program
    .command("config")
    .description("show the settings, or change one for all workspaces")
    .addArgument(new Argument("[name]", "the setting").choices(Object.keys(DEFAULT_SETTINGS)))
    .argument("[value]", "a size in MiB, or on or off")
    .action(config);
}
