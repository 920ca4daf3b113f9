// Numbers as the pages write them.

export const thousands = new Intl.NumberFormat("en-US").format;
export const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 }).format;
export const counted = (count, one, many = `${one}s`) => `${thousands(count)} ${count === 1 ? one : many}`;
export const dollars = (amount) => `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

// Only what is certain is given as 0% or 100%.
export const percent = (chance) => `${Math.round(100 * (chance % 1 ? clamp(chance, 0.01, 0.99) : chance))}%`;
