// Adding, exporting and erasing posts.

import { $, ask, fill, h, onSubmit, table } from "./dom.js";
import { call, project, send } from "./server.js";
import { count, localTime, number } from "./words.js";

export async function show() {
  const rows = (await call("sources")).map(({ name, added, posts }) => [
    h("bdi", {}, name),
    localTime(added),
    number(posts),
  ]);
  table($("#sources"), ["From", "Added", "Posts"], rows);
}

onSubmit($("#add"), async ({ file }) => {
  fill($("#added"), h("progress"), " Scoring. You can go on reviewing meanwhile.");
  try {
    const response = await send(`add?${new URLSearchParams({ name: file.name })}`, file);
    fill($("#added"), await response.json());
  } catch (error) {
    fill($("#added"));
    throw error;
  }
  $("#add").reset();
  await show();
});

onSubmit($("#export"), async ({ format }) => {
  const response = await send("export", JSON.stringify({ format }));
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: `${project.name}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
});

onSubmit($("#erase"), async (filter) => {
  if (!filter.author && !filter.before) throw new Error("Give an author, a date, or both.");
  filter.state = "any";
  const seen = await call("list", { filter });
  const posts = count(seen.count, "post");
  fill($("#erased"), !seen.count && "No posts match.");
  if (!seen.count) return;
  if (!(await ask(`Erase ${posts}?`, "This cannot be undone.", { remove: `Erase ${posts}` }))) return;
  await call("erase", { filter, seen: seen.stamp });
  fill($("#erased"), `Erased ${posts}.`);
  $("#erase").reset();
  await show();
});
