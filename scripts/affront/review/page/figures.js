// What is left, how well the model does, the weekly trend and the authors.

import { link } from "./card.js";
import { $, fill, h, table } from "./dom.js";
import { call, project } from "./server.js";
import { count, day, number, percent, reason } from "./words.js";

const hint = (...parts) => h("p", { className: "hint" }, ...parts);
const panel = (title, ...parts) => h("section", { className: "panel" }, h("h2", {}, title), ...parts);
const tile = (title, figure, ...parts) => panel(title, h("strong", {}, figure), hint(...parts));

function share(title, found, what, caveat) {
  if (!found) return tile(title, "–", "Too few decisions so far.");
  const range = `${percent(found.low)} to ${percent(found.high)}`;
  return tile(title, percent(found.part / found.whole), `${number(found.part)} of ${number(found.whole)} ${what} (${range}). `, caveat);
}

function left({ left, sample, fewest }) {
  const more = link({ state: "sample" }, "Review a random sample");
  const title = "Bad posts likely left";
  if (!project.counts.undecided && !project.counts.skip) return tile(title, "0", "No post is undecided.");
  if (!left) return tile(title, "–", `It takes ${fewest} random posts, and there are ${sample}. `, more);
  const range = `Between ${number(left.low)} and ${number(left.high)}`;
  return tile(title, number(left.middle), `${range}, from ${count(sample, "random post")}. `, more);
}

function trend({ weeks, trend }) {
  if (!weeks.length) return hint("No flagged post has a time. When you import, name that column with --time.");
  const highest = Math.max(...Object.values(trend).flat());
  const bar = (value, week) => {
    const element = h("span", { title: `Week of ${day(weeks[week])}: ${number(value)}` });
    element.style.height = `${(100 * value) / highest}%`;
    return element;
  };
  const rows = Object.entries(trend).map(([name, counts]) => [
    link({ state: "any", category: name }, reason(name)),
    h("div", { className: "bars", role: "img", ariaLabel: counts.join(", ") }, counts.map(bar)),
    number(counts.at(-1)),
  ]);
  const span = `Weeks from ${day(weeks[0])}`;
  return table(h("table", { className: "trend" }), ["Category", span, "Latest"], rows);
}

function authors({ authors }) {
  if (!authors.length) return hint("No flagged or removed post has an author. When you import, name that column with --author.");
  const rows = authors.map(({ author, removed, flagged, posts }) => [
    link({ state: "any", author }, h("bdi", {}, author)),
    ...[removed, flagged, posts].map(number),
  ]);
  return table(h("table", { className: "counts" }), ["Author", "Removed", "Flagged", "Posts"], rows);
}

export async function show() {
  if (!$("#figures").children.length) fill($("#figures"), h("progress"));
  const figures = await call("figures");
  const { total, remove, keep } = project.counts;
  const learned = figures.learned_from
    ? `The model has learned from ${count(figures.learned_from, "decision")}.`
    : "The model has not learned from them yet.";
  fill(
    $("#figures"),
    h(
      "div",
      { className: "tiles" },
      tile("Decided", number(remove + keep), `Of ${count(total, "post")}: ${number(remove)} removed, ${number(keep)} kept. `, remove + keep > 0 && learned),
      left(figures),
      share("Agreed with the model", figures.agreement, "posts in the random sample"),
      share("Flagged, then removed", figures.upheld, "that were reviewed", "The worst come first, so expect it to fall."),
    ),
    h(
      "div",
      { className: "pair" },
      panel("Flagged posts each week", trend(figures)),
      panel("Authors", authors(figures)),
    ),
  );
}
