// The server's names and numbers, in plain words.

const REASONS = {
  toxicity: "Offensive",
  insult: "Insult",
  profanity: "Swearing",
  threat: "Threat",
  identity_attack: "Attack on identity",
  sexual: "Sexual",
  self_harm: "Self-harm",
  severe: "Severe abuse",
  quoted: "Quotes abuse",
  blocked_word: "Blocked word",
  too_long: "Too long to score",
};
export const DECIDED = { remove: "Removed", keep: "Kept", skip: "Skipped" };

export const reason = (name) => (Object.hasOwn(REASONS, name) ? REASONS[name] : name);
export const number = (value) => value.toLocaleString("en");
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(100 * share)}%`;

const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });
export const language = (code) => (code === "und" ? "Other" : LANGUAGES.of(code));

const spelt = (options) => (seconds) => new Date(1000 * seconds).toLocaleString("en-GB", options);
const MINUTE = { dateStyle: "medium", timeStyle: "short" };
// Posts' times stay in UTC, so that one with no zone reads as it does in the file.
export const day = spelt({ dateStyle: "medium", timeZone: "UTC" });
export const postTime = spelt({ ...MINUTE, timeZone: "UTC" });
export const localTime = spelt(MINUTE);
