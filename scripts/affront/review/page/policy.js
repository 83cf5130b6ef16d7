// The community's rules, as a form over policy.toml.

import { $, fill, h, onSubmit, table } from "./dom.js";
import { call } from "./server.js";
import { count, number, reason } from "./words.js";

const form = $("#rules");
let shown, controls;

export async function show() {
  form.hidden = true; // or what is typed meanwhile would be overwritten
  await load();
  form.hidden = false;
}

async function load() {
  shown = await call("policy");
  fill($("#applied"));
  for (const list of ["allow", "block"]) form[list].value = shown.policy[list].join("\n");
  controls = shown.rules.map(({ name, is_on, threshold, place }) => {
    const input = (what, properties) =>
      h("input", { type: "number", required: true, ariaLabel: `${reason(name)}: ${what}`, ...properties });
    const limit = threshold != null && input("threshold", { min: 0, max: 1, step: "any", value: threshold });
    const on = limit && input("flag it", { type: "checkbox", required: false, checked: is_on });
    if (on) (on.onchange = () => (limit.disabled = !on.checked))();
    return [reason(name), on, limit, input("place", { min: 1, max: 9, value: place })];
  });
  table($("#categories"), ["Category", "Flag", "Threshold", "Place"], controls);
}

// Only what was changed is written, since a threshold that a policy names also decides the label.
onSubmit(form, async () => {
  const policy = structuredClone(shown.policy);
  for (const list of ["allow", "block"]) {
    policy[list] = form[list].value.split("\n").map((line) => line.trim()).filter(Boolean);
  }
  shown.rules.forEach(({ name, is_on, threshold, usual, place }, row) => {
    const [, on, limit, placed] = controls[row];
    if (on && (on.checked !== is_on || limit.valueAsNumber !== threshold)) {
      policy.thresholds[name] = on.checked ? limit.valueAsNumber : "off";
      if (policy.thresholds[name] === usual) delete policy.thresholds[name];
    }
    if (placed.valueAsNumber !== place) policy.queue[name] = placed.valueAsNumber;
  });
  fill($("#applied"), h("progress"));
  const { before, after } = await call("set-policy", { policy, seen: shown.policy }).finally(() =>
    fill($("#applied")),
  );
  await load();
  fill($("#applied"), `Saved. The queue had ${count(before, "post")}, and now has ${number(after)}.`);
});
