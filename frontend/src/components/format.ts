export const percent = (fraction: number, digits = 1) => `${(fraction * 100).toFixed(digits)}%`;

export const count = (number: number, one: string, many = `${one}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const when = (iso: string) => DATE.format(new Date(iso));
