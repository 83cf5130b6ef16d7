// What the queue shows of a post, and what it shows when there is none.

import { h } from "./dom.js";
import { project } from "./server.js";
import { DECIDED, count, language, localTime, number, percent, postTime, reason } from "./words.js";

const UNREAD = "The model does not read this language, so do not trust its scores.";
const NOTES = { not_english: UNREAD, unsupported_language: UNREAD, empty: "This post is empty." };

export const link = (filter, ...children) =>
  h("a", { href: `#queue?${new URLSearchParams(filter)}` }, ...children);

export const postText = (tag, ...parts) => h(tag, { className: "text", dir: "auto" }, ...parts);

export function marked(text, passage) {
  const at = passage && passage !== text.trim() ? text.indexOf(passage) : -1;
  return at < 0 ? [text] : [text.slice(0, at), h("mark", {}, passage), text.slice(at + passage.length)];
}

export function chip(name, score) {
  const className = project.urgent.includes(name) ? "chip urgent" : "chip";
  return h("span", { className }, reason(name), score != null && h("small", {}, percent(score)));
}

const plainChip = (text) => h("span", { className: "chip plain" }, text);
const note = (...parts) => h("p", { className: "note" }, ...parts);
const verdict = ({ decision, moderator, time }) => [
  `${DECIDED[decision]} by `,
  h("bdi", {}, moderator),
  `, ${localTime(time)}.`,
];

export function card(post, decide) {
  const button = (decision, label, scope, key) =>
    h(
      "button",
      { className: `${decision} ${scope === "post" ? "" : "quiet"}`, onclick: () => decide(decision, scope) },
      label,
      h("kbd", {}, key),
    );
  const repeats = post.repeats?.count;
  return [
    h(
      "div",
      { className: "chips" },
      // Reasons would sway the decisions that the model is measured on.
      post.sampled
        ? plainChip("Picked at random, to measure the model")
        : [
            ...post.reasons.map((name) => chip(name, post.scores[name])),
            post.likely && plainChip("Like posts that were removed"),
            !post.reasons.length && !post.likely && plainChip("Not flagged"),
          ],
    ),
    postText("blockquote", post.text),
    h("button", { id: "view", className: "quiet" }, "View the text ", h("kbd", {}, "V")),
    h(
      "p",
      { className: "facts" },
      post.author && link({ state: "any", author: post.author }, h("bdi", {}, post.author)),
      post.time != null && h("span", {}, postTime(post.time)),
      post.language && h("span", {}, language(post.language)),
      post.outside_id && h("bdi", {}, `id ${post.outside_id}`),
      post.copies > 1 && link({ state: "any", like: post.id }, `posted ${number(post.copies)} times`),
    ),
    Object.hasOwn(NOTES, post.status) && note(NOTES[post.status]),
    post.version &&
      note(
        post.version.is_later ? "It has since been edited to: " : "It was edited. Before, it said: ",
        postText("q", post.version.text),
        post.version.decision && ` (${DECIDED[post.version.decision].toLowerCase()})`,
      ),
    post.decided && note(...verdict(post.decided)),
    repeats > 1 &&
      h(
        "p",
        { className: "repeats" },
        h("span", {}, `${count(repeats - 1, "undecided repeat")}`),
        button("remove", `Remove all ${number(repeats)} `, "repeats", "⇧R"),
        button("keep", `Keep all ${number(repeats)} `, "repeats", "⇧K"),
      ),
    h(
      "div",
      { className: "actions" },
      button("remove", "Remove ", "post", "R"),
      button("keep", "Keep ", "post", "K"),
      button("skip", "Skip ", "post", "S"),
    ),
  ];
}

export function nothing(listing, filter) {
  const say = (title, ...lines) =>
    h("div", { className: "empty" }, h("h2", {}, title), lines.map((line) => line && h("p", {}, line)));
  const { total, undecided, skip } = project.counts;
  if (!total) return say("No posts yet", h("a", { href: "#data" }, "Add an export of your forum"));
  if (listing.count) return say("Someone else has the rest", "These posts are open on another page.");
  if (filter) {
    const wider = filter.state === "queue" && link({ ...filter, state: "any" }, "Look among all posts");
    return say("No posts match", wider, link({}, "Back to the queue"));
  }
  return say(
    "The queue is clear",
    skip > 0 && link({ state: "skip" }, `Look again at ${count(skip, "skipped post")}`),
    undecided > 0 && link({ state: "undecided" }, `Go on with ${count(undecided, "unflagged post")}`),
    h("a", { href: "#figures" }, "See the figures"),
  );
}
