// Working down the queue. The list is fetched in the background, so the next post never waits for it.

import { card, link, marked, nothing, postText } from "./card.js";
import { $, ask, attempt, fill, filled, h, report } from "./dom.js";
import { call, describe, moderator, project, send } from "./server.js";
import { DECIDED, count, language, number, reason } from "./words.js";

const RELIST_MS = 15_000; // to see others' work, and to keep hold of the open post
const page = crypto.getRandomValues(new Uint32Array(2)).join("-");
const form = $("#filter");

let done; // this tab's actions, for undoing
let filter = {};
let listing = { count: 0, posts: [] };
let post = null;
let working = null;
let listings = 0;

const isFiltered = () => Object.keys(filter).length > 1 || filter.state !== "queue";
const ids = () => listing.posts.map(({ id }) => id);

// A key pressed before the next post is shown would decide on a post that nobody saw.
const exclusive = (work) => async (...given) => {
  if (working) return;
  $("#card").ariaBusy = "true";
  await (working = attempt(work)(...given));
  working = $("#card").ariaBusy = null;
};

export async function show(query) {
  while (working) await working;
  done = JSON.parse(sessionStorage[project.id] ?? "[]");
  drawDone("");
  const options = (names, spell) => [
    h("option", { value: "" }, "Any"),
    ...names.map((value) => h("option", { value }, spell(value))),
  ];
  fill(form.category, options(project.reasons, reason));
  fill(form.language, options(project.languages, language));
  filter = { state: "queue", ...Object.fromEntries(query) };
  for (const field of form.querySelectorAll("[name]")) field.value = filter[field.name] ?? "";
  const { state, search, ...others } = filter;
  unfold(state !== "queue" || Object.keys(others).length > 0); // a phone hides those
  await exclusive(async () => {
    await relist();
    await next();
  })();
}

async function relist() {
  const ticket = ++listings;
  const found = await call("list", { filter });
  if (ticket !== listings) return; // a later one is on its way
  listing = found;
  drawList();
}

function drawList() {
  fill($("#count"), isFiltered() ? count(listing.count, "post") : `${number(listing.count)} to review`);
  $("#clear").hidden = !isFiltered();
  $("#all").hidden = listing.count < 2;
  const item = ({ id, text, reasons, repeats, decision }) =>
    h(
      "button",
      { ariaCurrent: id === post?.id ? "true" : null, onclick: () => go([id]) },
      postText("span", text),
      h(
        "small",
        {},
        [DECIDED[decision], ...reasons.map(reason), repeats > 1 && `${number(repeats)} times`]
          .filter(Boolean)
          .join(" · "),
      ),
    );
  fill($("#list"), listing.posts.map((entry) => h("li", {}, item(entry))));
}

// The first of these posts that no other page has open.
const take = (among, filter) => call("take", { page, among, filter });

async function next(among = ids()) {
  let found = await take(among, filter);
  if (!found) {
    await Promise.all([relist(), describe()]);
    found = await take(ids(), filter);
  }
  draw(found);
}

function draw(found) {
  post = found;
  fill($("#card"), post ? card(post, decide) : nothing(listing, isFiltered() && filter));
  $("#card").classList.remove("viewed");
  drawList();
  if (!form.contains(document.activeElement)) $("#card").focus({ preventScroll: true });
  if (!post) return;
  if ($("#card").getBoundingClientRect().top < 0) $("#card").scrollIntoView();
  $("#view").onclick = view;
  if (post.reasons.length && !post.sampled) markPassage(post, $("#card blockquote")).catch(report);
}

async function markPassage({ id, text }, quote) {
  fill(quote, marked(text, await call("passage", { post: id })));
  const mark = $("mark", quote);
  if (mark) quote.scrollTop = mark.offsetTop - quote.clientHeight / 3;
}

const go = exclusive(async (among) => {
  const found = among.length && (await take(among, filter.state === "sample" ? filter : null));
  if (among.length && !found) throw new Error("Someone else has that post open.");
  if (found) draw(found);
});

function move(step) {
  const order = step > 0 ? ids() : ids().reverse();
  go(order.slice(order.indexOf(post?.id) + 1));
}

async function record(decision, scope, chosen, seen) {
  const request = { decision, scope, filter: chosen, seen: seen.stamp, moderator: moderator() };
  let action;
  try {
    action = await call("decide", request);
  } catch (error) {
    if (error.isConflict) {
      await relist();
      const again = post && (await take([post.id]));
      await (again ? draw(again) : next());
    }
    throw error;
  }
  const what = `${DECIDED[decision]} ${count(seen.count, "post")}.`;
  done.push({ action, post: post?.id, what });
  drawDone(what);
  // In a list of decided posts, those above this one still match the filter.
  const stays = !["queue", "undecided", "sample"].includes(filter.state);
  await next(stays ? ids().slice(ids().indexOf(post?.id) + 1) : ids());
  relist().catch(report);
}

const decide = exclusive(async (decision, scope) => {
  if (!post) return;
  if (scope === "repeats" && post.repeats?.count > 1) {
    await record(decision, scope, { state: "undecided", like: post.id }, post.repeats);
  } else {
    await record(decision, "post", { state: "any", post: post.id }, post.itself);
  }
});

const decideAll = exclusive(async () => {
  await relist();
  const seen = listing;
  if (!seen.count) return;
  const all = number(seen.count);
  const decision = await ask(
    `Decide on ${count(seen.count, "post")}?`,
    "These are all that the filter shows. You can undo it.",
    { remove: `Remove ${all}`, keep: `Keep ${all}` },
  );
  if (decision) await record(decision, "filter", filter, seen);
});

const undo = exclusive(async () => {
  const last = done.at(-1);
  if (!last) return;
  const overruled = await call("undo", { action: last.action });
  done.pop();
  const rest = overruled ? ` Later decisions on ${count(overruled, "post")} stand.` : "";
  drawDone(`Undone: ${last.what.toLowerCase()}${rest}`);
  await relist();
  const again = last.post && (await take([last.post]));
  await (again ? draw(again) : next());
});

function drawDone(message) {
  sessionStorage[project.id] = JSON.stringify(done.slice(-200));
  fill($("#done"), message);
  $("#undo").hidden = !done.length;
}

function blur(wanted) {
  localStorage.blurred = $("#blur").ariaPressed = document.body.classList.toggle("blurred", wanted);
}

const unfold = (wanted) => ($("#more").ariaExpanded = form.classList.toggle("open", wanted));
const view = () => $("#card").classList.toggle("viewed");
const KEYS = {
  r: (scope) => decide("remove", scope),
  k: (scope) => decide("keep", scope),
  s: (scope) => decide("skip", scope),
  a: decideAll,
  u: undo,
  b: () => blur(),
  v: view,
  arrowleft: () => move(-1),
  arrowright: () => move(1),
  "/": () => form.search.select(),
  "?": () => $("#keys").showModal(),
};

addEventListener("keydown", (event) => {
  if ($("#queue").hidden || $("dialog[open]") || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key?.toLowerCase();
  if (event.target.matches("input, select")) {
    if (key !== "escape" && key !== "enter") return;
    $("#card").focus();
  } else if (Object.hasOwn(KEYS, key) && !event.repeat) {
    KEYS[key](event.shiftKey ? "repeats" : "post");
  } else return;
  event.preventDefault();
});

form.onchange = () => (location.hash = link(filled(form)).hash);
$("#more").onclick = () => unfold();
$("#clear").onclick = () => (location.hash = "queue");
$("#all").onclick = decideAll;
$("#undo").onclick = undo;
$("#blur").onclick = () => blur();
$("#help").onclick = KEYS["?"];
addEventListener("pagehide", () => send("take", JSON.stringify({ page, among: [] }), true));

setInterval(async () => {
  if ($("#queue").hidden || document.hidden || working || $("dialog[open]")) return;
  try {
    await relist();
    if (working) return;
    if (post) await call("hold", { page });
    else if (listing.count) await exclusive(next)();
  } catch (error) {
    report(error);
  }
}, RELIST_MS);

blur(localStorage.blurred === "true");
