// Prints figures as rows of a Markdown table.

export const show = (value: number | undefined, unit: string): string =>
  value === undefined || Number.isNaN(value) ? "not measured" : `${Number(value.toPrecision(3))}${unit}`;

export const row = (...cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);
