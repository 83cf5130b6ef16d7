// The address says what is shown: #figures, or #queue?author=ana.

import * as data from "./data.js";
import { $, attempt, report } from "./dom.js";
import * as figures from "./figures.js";
import * as policy from "./policy.js";
import * as queue from "./queue.js";
import { describe, project, signIn } from "./server.js";

const VIEWS = { queue, figures, policy, data };

const route = attempt(async () => {
  const [wanted, query] = location.hash.slice(1).split("?");
  const name = Object.hasOwn(VIEWS, wanted) ? wanted : "queue";
  if ($(`#${name}`).hidden) await describe();
  scrollTo(0, 0);
  if (project.problem) report(new Error(project.problem));
  for (const other in VIEWS) {
    $(`#${other}`).hidden = other !== name;
    $(`nav [href="#${other}"]`).ariaCurrent = other === name ? "page" : null;
  }
  await VIEWS[name].show(new URLSearchParams(query));
});

$("#problem button").onclick = () => report(null);
$("#moderator").onclick = () => signIn(false);
addEventListener("hashchange", route);
route();
