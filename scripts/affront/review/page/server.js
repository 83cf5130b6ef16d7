// Talking to the server. The key travels in a header, which another site's page cannot borrow.

import { $, fill, filled } from "./dom.js";

export const project = {}; // as last described
export const moderator = () => localStorage.moderator || project.moderator;

export async function send(path, body, keepalive = false) {
  const headers = {
    authorization: `Bearer ${encodeURIComponent(sessionStorage.projectKey ?? "")}`,
    "affront-project": project.id ?? "",
  };
  const options = { method: "POST", headers, body, keepalive };
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error("The server does not answer, so nothing was confirmed. Is affront review running?");
  });
  if (response.ok) return response;
  if (response.status === 421) location.reload();
  if (response.status === 401) {
    await signIn(true);
    return send(path, body);
  }
  const message = (await response.text()) || response.statusText;
  throw Object.assign(new Error(message), { isConflict: response.status === 409 });
}

export const call = async (path, request = {}) => (await send(path, JSON.stringify(request))).json();

export async function describe() {
  Object.assign(project, await call("project"));
  document.title = `${project.name} · affront review`;
  fill($("#project"), project.name);
  if (!moderator()) await signIn(false);
  showName();
}

function showName() {
  fill($("#moderator"), moderator()).hidden = false;
}

let signingIn;

export function signIn(needsKey) {
  const dialog = $("#login");
  const form = $("form", dialog);
  if (dialog.open) return signingIn;
  $("#key").hidden = !(form.key.required = needsKey);
  form.moderator.value = moderator() ?? "";
  fill($(".refusal", form), needsKey && sessionStorage.projectKey && "That is not the key.");
  dialog.oncancel = (event) => (needsKey || !moderator()) && event.preventDefault();
  dialog.showModal();
  signingIn = new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      const answers = filled(form);
      localStorage.moderator = answers.moderator.trim();
      if (needsKey) sessionStorage.projectKey = answers.key.trim();
      form.reset();
      dialog.close();
      showName();
      resolve();
    };
  });
  return signingIn;
}
