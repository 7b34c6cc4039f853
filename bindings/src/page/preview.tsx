/** The offline preview: a sample session to try, and a diff of whatever is pasted or dropped. */
import { useState } from "react";
import { Button } from "../ui/controls.js";
import { Frame } from "./frame.js";
import { mount } from "./mount.js";
import { loadModule, serviceOf } from "./offline/module.js";
import { Compare } from "./preview/compare.js";
import { SAMPLE_TURNS } from "./preview/sample.js";
import { sampleHistory } from "./preview/sample-history.js";
import { usePageStrings } from "./strings.js";
import { Workspace } from "./workspace.js";

const TABS = ["sample", "compare"] as const;

function Preview() {
  const p = usePageStrings();
  const [tab, setTab] = useState<(typeof TABS)[number]>("sample");
  const tabs = TABS.map((name) => (
    <Button key={name} look="quiet" aria-pressed={tab === name} onClick={() => setTab(name)}>
      {p[name]}
    </Button>
  ));
  const note = (
    <p className="intro muted">
      {p.sampleNote}{" "}
      <button type="button" onClick={() => location.reload()}>
        {p.reset}
      </button>
    </p>
  );
  return (
    <Frame bar={<span className="segments">{tabs}</span>}>
      <div className="tab" hidden={tab !== "sample"}>
        <Workspace note={note} />
      </div>
      <div className="tab" hidden={tab !== "compare"}>
        <Compare />
      </div>
    </Frame>
  );
}

void loadModule().then(() => {
  const service = serviceOf(sampleHistory());
  mount(
    { service, omit: ["comments", "commit", "search"] },
    { kind: "turn", turn: SAMPLE_TURNS.length },
    <Preview />,
  );
});
