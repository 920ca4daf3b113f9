// Messages are written for models, with ids for the types. People get their names.

// These ids are also ordinary words.
const WORDS = new Set(["gap", "gun", "miss", "fix", "iron", "spy", "dog", "silo", "dome"]);

export function withNames(text, types = {}) {
  const named = (word) => (Object.hasOwn(types, word) && !WORDS.has(word) ? types[word].name : word);
  return text.replaceAll("`", "").replace(/\b[a-z0-9][a-z0-9.]*[a-z0-9]\b/g, named).replace(/\ba (?=[AEIO])/g, "an ");
}
